import type { CallToolResult, ContentBlock, Tool } from "@modelcontextprotocol/client";
import { redactError, redactText, secretsOf } from "../../model/redaction.ts";
import type { McpConnection } from "../connection.ts";
import { objectSchema } from "../input-schema.ts";
import { errorResult, oversized, resultOf, type ToolRequest, type ToolResult } from "../result.ts";
import { binaryPart, notRun, outcomeUnknown, resourceLink } from "../stand-ins.ts";
import { isServersAnswer, SentTooMuch, understood, wasTurnedAway } from "./failure.ts";
import { readTools } from "./list.ts";
import { inSession, type Session } from "./session.ts";

const IDEMPOTENCY_META_KEY = "consort/idempotencyKey";

export async function callMcpTool(
  connection: McpConnection,
  { tool, arguments: given, idempotencyKey }: ToolRequest,
  signal: AbortSignal,
): Promise<ToolResult> {
  let sent = false;
  try {
    const result = await inSession(connection, signal, async (session) => {
      const toolDefinition = await definitionOf(session, tool);
      sent = true;
      return session.client.callTool(
        { name: tool, arguments: given, _meta: { [IDEMPOTENCY_META_KEY]: idempotencyKey } },
        { ...session.options, toolDefinition, headers: { "idempotency-key": idempotencyKey } },
      );
    });
    return resultOf(redactText(textOf(result), secretsOf(connection)), result.isError === true);
  } catch (error) {
    const failed = understood(error);
    const cause = redactError(failed.message, secretsOf(connection));
    if (!sent || wasTurnedAway(failed)) return errorResult(notRun(cause));
    if (failed instanceof SentTooMuch) return oversized();
    return errorResult(isServersAnswer(error) ? cause : outcomeUnknown(cause));
  }
}

/**
 * Since the protocol of 2026, a tool's schema may ask for arguments to be copied into headers. Without a definition,
 * the library would find that out by sending the call, and then send it again.
 */
async function definitionOf(session: Session, name: string): Promise<Tool> {
  const listed = session.client.getProtocolEra() === "modern" ? (await readTools(session)).get(name) : undefined;
  return { name, inputSchema: objectSchema(listed?.inputSchema) };
}

function textOf({ content, structuredContent }: CallToolResult): string {
  const hasText = content.some((part) => part.type === "text" && part.text.trim() !== "");
  const structured = hasText || structuredContent === undefined ? [] : [JSON.stringify(structuredContent)];
  return [...structured, ...content.map(partText)].filter((text) => text !== "").join("\n");
}

function partText(part: ContentBlock): string {
  switch (part.type) {
    case "text":
      return part.text;
    case "resource":
      return "text" in part.resource ? part.resource.text : binaryPart(part.type, part.resource.mimeType);
    case "resource_link":
      return resourceLink(part.name, part.uri);
    default:
      return binaryPart(part.type, part.mimeType);
  }
}
