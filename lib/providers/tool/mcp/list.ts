import { z } from "zod";
import { redactError, redactText, type Secrets } from "../../model/redaction.ts";
import { refused, ServerFailed } from "../failure.ts";
import { type InputSchema, objectSchema } from "../input-schema.ts";
import type { Listing, OfferedTool } from "../offer.ts";
import { listTooLong } from "../wording.ts";
import { classifyError } from "./failure.ts";
import type { McpClient, McpServer } from "./server.ts";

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

export async function listMcpTools(server: McpServer, signal: AbortSignal): Promise<Listing> {
  try {
    const session = await server.open(signal);
    const tools = await server.within(session, signal, readTools).finally(() => server.end(session));
    const secrets = server.secrets();
    return { type: "tools", tools: [...tools.values()].map((tool) => offerOf(secrets, tool)) };
  } catch (error) {
    const { failure } = classifyError(error);
    return { ...failure, message: redactError(failure.message, server.secrets()) };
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

function offerOf(secrets: Secrets, { name, description, inputSchema, annotations }: ListedTool): OfferedTool {
  return {
    name,
    ...(description && { description: redactText(description, secrets) }),
    inputSchema: redactSchema(secrets, objectSchema(inputSchema)),
    repeatable: annotations?.readOnlyHint === true || annotations?.idempotentHint === true,
  };
}

function redactSchema(secrets: Secrets, schema: InputSchema): InputSchema {
  const redact = (_key: string, value: unknown): unknown =>
    typeof value === "string" ? redactText(value, secrets) : value;
  return jsonObjectSchema.parse(JSON.parse(JSON.stringify(schema, redact)));
}
