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

/** A process's arguments and environment are C strings. */
const word = z.string().regex(/^[^\0]*$/, "must not hold a NUL character");

const command = z
  .array(word, "must be a list of the program and its arguments, such as [node, server.js]")
  .refine(([program]) => Boolean(program), "must start with a program")
  .describe("In place of `baseUrl`: a stdio server's program and its arguments, run with no shell. Local mode only");

const placeShape = {
  env: z
    .record(z.string().regex(/^[A-Za-z_]\w*$/, "is not a variable's name"), word)
    .optional()
    .describe("The program's whole environment. The values are secrets"),
  cwd: word
    .regex(/^\//, "must be an absolute path")
    .optional()
    .describe("The folder in which the program runs; the backend's own by default"),
};

const oauth = z
  .strictObject({
    issuer: baseUrl.describe("The authorization server. The secret goes only to the token endpoint that it names"),
    clientId: z.string().min(1),
    scope: z.string().min(1).optional().describe("Separated by spaces. By default, what the server asks for"),
  })
  .describe("Gets tokens by the client-credentials grant, with `secret`");

/** Refuses each of `keys` that is given without `needed`. */
function onlyWith(needed: string, keys: string[]): (given: Record<string, unknown>, context: z.RefinementCtx) => void {
  return (given, context) => {
    for (const key of keys.filter((key) => given[key] !== undefined && given[needed] === undefined)) {
      context.addIssue({ code: "custom", path: [key], message: `applies only with ${needed}` });
    }
  };
}

const mcpSchema = z
  .strictObject({
    type: z.literal("mcp"),
    baseUrl: endpoint.optional(),
    ...secretsShape,
    oauth: oauth.optional(),
    secret: z.string().trim().min(1).optional().describe("The OAuth client's secret: never shown again"),
    command: command.optional(),
    ...placeShape,
    timeoutSeconds,
  })
  .refine(({ baseUrl, command }) => baseUrl ?? command, { path: ["baseUrl"], error: "is required, or else a command" })
  .refine(({ baseUrl, command }) => !baseUrl || !command, { path: ["command"], error: "can't go with baseUrl" })
  .refine(({ apiKey, oauth }) => !apiKey || !oauth, { path: ["apiKey"], error: "can't go with oauth" })
  .superRefine(onlyWith("baseUrl", ["apiKey", "headers", "oauth"]))
  .superRefine(onlyWith("oauth", ["secret"]))
  .superRefine(onlyWith("command", ["env", "cwd"]));

const lambdaSchema = z
  .strictObject({
    type: z.literal("lambda"),
    functionArn: functionArn.optional(),
    localHandler: word
      .regex(/\.[cm]?[jt]s(#[\w$]+)?$/, "must be a Node module, such as ./orders.mjs or ./orders.mjs#find")
      .optional()
      .describe("The function's module, which local mode calls. Its export is `handler`, or is named after a `#`"),
    ...placeShape,
    timeoutSeconds,
    tools: lambdaTools,
  })
  .refine(({ functionArn, localHandler }) => functionArn ?? localHandler, {
    path: ["functionArn"],
    error: "is required, or else a localHandler",
  })
  .superRefine(onlyWith("localHandler", ["env", "cwd"]));

const a2aSchema = z.strictObject({
  type: z.literal("a2a"),
  baseUrl: baseUrl.describe("The agent's address. Its key and headers are sent to no other origin"),
  cardUrl: baseUrl.optional().describe("Where its card is, if not at `/.well-known/agent-card.json` under `baseUrl`"),
  ...secretsShape,
  timeoutSeconds,
});

export const toolConnectionSchemas = [mcpSchema, lambdaSchema, a2aSchema] as const;

export type ToolConnection = z.infer<(typeof toolConnectionSchemas)[number]>;
export type McpConnection = Extract<ToolConnection, { type: "mcp" }>;
export type HttpMcpConnection = McpConnection & { baseUrl: string };
export type A2aConnection = Extract<ToolConnection, { type: "a2a" }>;
export type LambdaConnection = Extract<ToolConnection, { type: "lambda" }>;

export function timeoutSecondsOf(connection: ToolConnection): number {
  return connection.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
}

export function splitQuery(given: string): { url: string; query?: string } {
  const mark = given.indexOf("?");
  return mark < 0 ? { url: given } : { url: given.slice(0, mark), query: given.slice(mark + 1) };
}
