import { z } from "zod";
import { baseUrl, secretsShape } from "../model/connection.ts";
import { inputSchemaProblem } from "./input-schema.ts";

const DEFAULT_TIMEOUT_SECONDS = 300;

/** A minute short of Lambda's 900 s, which leaves time to store the result. */
export const MAX_TIMEOUT_SECONDS = 840;

const timeoutSeconds = z
  .int()
  .min(1)
  .max(MAX_TIMEOUT_SECONDS)
  .optional()
  .describe(`How long one call may take; ${DEFAULT_TIMEOUT_SECONDS} by default`);

/** Hosted servers often take their key in the query. What comes before it follows the rules of any other URL. */
const endpoint = z
  .string()
  .trim()
  .superRefine((given, context) => {
    if (given.includes("#")) return context.addIssue("must not have a fragment");
    const { url, query = "" } = splitQuery(given);
    if (/\s/.test(query)) context.addIssue("must not have a space in its query; write %20");
    for (const { message } of baseUrl.safeParse(url).error?.issues ?? []) context.addIssue(message);
  })
  .describe("The server's Streamable HTTP endpoint. A query is a secret: never shown again. A bare `?` removes it");

const functionArn = z
  .string()
  .regex(
    /^arn:[a-z-]+:lambda:[a-z\d-]+:\d{12}:function:[\w.-]+(:[\w$.-]+)?$/,
    "must be a function's ARN, such as arn:aws:lambda:us-east-1:123456789012:function:search",
  )
  .describe("One of the stack's `toolFunctions`");

const inputSchema = z
  .record(z.string(), z.unknown())
  .superRefine((schema, context) => {
    const message = inputSchemaProblem(schema);
    if (message !== undefined) context.addIssue({ code: "custom", message });
  })
  .describe("A JSON Schema for the arguments, which are checked against it. Any object by default");

const lambdaToolSchema = z
  .strictObject({
    name: z.string().regex(/^[\w.-]{1,128}$/, "must be 1 to 128 letters, digits, underscores, dots or hyphens"),
    description: z.string().optional(),
    inputSchema: inputSchema.optional(),
    readOnly: z.boolean().optional().describe("It changes nothing, so a call may be repeated after a crash"),
    idempotent: z.boolean().optional().describe("A second call changes nothing more, so one may be repeated"),
  })
  .meta({ id: "LambdaTool" });

const lambdaTools = z
  .array(lambdaToolSchema)
  .min(1)
  .superRefine((tools, context) => {
    const seen = new Set<string>();
    for (const [index, { name }] of tools.entries()) {
      if (seen.has(name)) context.addIssue({ code: "custom", path: [index, "name"], message: "is used twice" });
      seen.add(name);
    }
  });

export const toolConnectionSchemas = [
  z.strictObject({
    type: z.literal("mcp"),
    baseUrl: endpoint,
    ...secretsShape,
    timeoutSeconds,
  }),
  z.strictObject({ type: z.literal("lambda"), functionArn, timeoutSeconds, tools: lambdaTools }),
] as const;

export type ToolConnection = z.infer<(typeof toolConnectionSchemas)[number]>;
export type McpConnection = Extract<ToolConnection, { type: "mcp" }>;
export type LambdaConnection = Extract<ToolConnection, { type: "lambda" }>;

export function timeoutSecondsOf(connection: ToolConnection): number {
  return connection.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
}

export function splitQuery(given: string): { url: string; query?: string } {
  const mark = given.indexOf("?");
  return mark < 0 ? { url: given } : { url: given.slice(0, mark), query: given.slice(mark + 1) };
}
