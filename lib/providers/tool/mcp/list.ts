import { z } from "zod";
import { redactError, redactText, secretsOf } from "../../model/redaction.ts";
import type { McpConnection } from "../connection.ts";
import { type InputSchema, objectSchema } from "../input-schema.ts";
import type { Listing, OfferedTool } from "../offer.ts";
import { listTooLong } from "../wording.ts";
import type { McpClient } from "./client.ts";
import { classifyError, refused, ServerFailed } from "./failure.ts";
import { inOwnSession } from "./session.ts";

const MAX_TOOLS = 1000;
const MAX_PAGES = 100;

const jsonObjectSchema = z.record(z.string(), z.unknown());

/** Looser than the library's own schema, under which one malformed tool would fail the whole listing. */
const listedToolSchema = z.object({
  name: z.string(),
  description: z.string().nullish(),
  inputSchema: jsonObjectSchema.optional().catch(undefined),
  annotations: jsonObjectSchema.optional().catch(undefined),
});
type ListedTool = z.infer<typeof listedToolSchema>;

const pageSchema = z.object({ tools: z.array(listedToolSchema), nextCursor: z.string().nullish() });

export async function listMcpTools(connection: McpConnection, signal: AbortSignal): Promise<Listing> {
  try {
    const tools = await inOwnSession(connection, signal, readTools);
    return { type: "tools", tools: [...tools.values()].map((tool) => offerOf(connection, tool)) };
  } catch (error) {
    const { failure } = classifyError(error);
    return { ...failure, message: redactError(failure.message, secretsOf(connection)) };
  }
}

/** Every page of the server's list, by name. */
export async function readTools({ client, options }: McpClient): Promise<Map<string, ListedTool>> {
  const tools = new Map<string, ListedTool>();
  let params: { cursor?: string } = {};
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const page = await client.request({ method: "tools/list", params }, pageSchema, options);
    for (const tool of page.tools) tools.set(tool.name, tool);
    if (tools.size > MAX_TOOLS) throw new ServerFailed(refused(listTooLong(MAX_TOOLS, "tools")));
    if (!page.nextCursor) return tools;
    params = { cursor: page.nextCursor };
  }
  throw new ServerFailed(refused(listTooLong(MAX_PAGES, "pages")));
}

function offerOf(connection: McpConnection, { name, description, inputSchema, annotations }: ListedTool): OfferedTool {
  return {
    name,
    ...(description && { description: redactText(description, secretsOf(connection)) }),
    inputSchema: redactSchema(connection, objectSchema(inputSchema)),
    repeatable: annotations?.readOnlyHint === true || annotations?.idempotentHint === true,
  };
}

function redactSchema(connection: McpConnection, schema: InputSchema): InputSchema {
  const secrets = secretsOf(connection);
  const redact = (_key: string, value: unknown): unknown =>
    typeof value === "string" ? redactText(value, secrets) : value;
  return jsonObjectSchema.parse(JSON.parse(JSON.stringify(schema, redact)));
}
