import type { Tool } from "@modelcontextprotocol/client";
import { redactError, redactText } from "../../model/redaction.ts";
import { ReplyTooLarge, wasRejected } from "../failure.ts";
import { objectSchema } from "../input-schema.ts";
import { errorResult, oversized, type ToolRequest, type ToolResult } from "../result.ts";
import { notRun, outcomeUnknown, SESSION_LOST } from "../wording.ts";
import { classifyError, isRpcError, isUnknownSession } from "./failure.ts";
import { readTools } from "./list.ts";
import { toolResultOf } from "./result-text.ts";
import type { McpClient, McpServer, McpSession } from "./server.ts";

const IDEMPOTENCY_META_KEY = "consort/idempotencyKey";

/** The session for a call. `isReplacement` means that the model chose the call during an earlier, lost session. */
export type KeptSession = { session: McpSession; isReplacement: boolean };

/** Returns the session kept between calls. Uses `open` if there is none, or if its id is `lostId`. */
export type SessionKeeper = (open: () => Promise<McpSession>, lostId?: string) => Promise<KeptSession>;

/** A call that `outlivesSession` is made in a new session, if the one in which it was chosen is lost. */
export type McpRequest = ToolRequest & { outlivesSession?: boolean };

class NotOpened extends Error {}

/** Without a keeper, the call opens and ends its own session. Only the keeper's own errors are thrown. */
export async function callMcpTool(
  server: McpServer,
  request: McpRequest,
  signal: AbortSignal,
  keeper?: SessionKeeper,
): Promise<ToolResult> {
  const open = (): Promise<McpSession> =>
    server.open(signal).catch((cause: unknown) => Promise.reject(new NotOpened("", { cause })));
  try {
    if (keeper) return await callInKeptSession(server, request, signal, (lostId) => keeper(open, lostId));
    const session = await open();
    return (await send(server, session, request, signal).finally(() => server.end(session))).result;
  } catch (error) {
    if (!(error instanceof NotOpened)) throw error;
    const { message, failure } = classifyError(error.cause);
    return errorResult(notRun(redactError(message, server.secrets())), failure.type === "transient");
  }
}

async function callInKeptSession(
  server: McpServer,
  request: McpRequest,
  signal: AbortSignal,
  join: (lostId?: string) => Promise<KeptSession>,
): Promise<ToolResult> {
  let joined = await join();
  if (!joined.isReplacement) {
    const { result, isSessionLost } = await send(server, joined.session, request, signal);
    if (!isSessionLost) return result;
    joined = await join(joined.session.id);
  }
  // The call may build on state that is gone, so only one that is safe to repeat goes to the new session.
  if (!request.repeatable && !request.outlivesSession) return errorResult(notRun(SESSION_LOST));
  const { result } = await send(server, joined.session, request, signal);
  return { ...result, text: `[${SESSION_LOST}]\n${result.text}` };
}

async function send(
  server: McpServer,
  session: McpSession,
  { tool, arguments: given, idempotencyKey, repeatable, trace }: ToolRequest,
  signal: AbortSignal,
): Promise<{ result: ToolResult; isSessionLost?: boolean }> {
  let sent = false;
  try {
    const result = await server.within(session, signal, async (mcp) => {
      const toolDefinition = await definitionOf(mcp, tool);
      sent = true;
      return mcp.client.callTool(
        { name: tool, arguments: given, _meta: { [IDEMPOTENCY_META_KEY]: idempotencyKey, ...trace } },
        { ...mcp.options, toolDefinition, headers: { "idempotency-key": idempotencyKey, ...trace } },
      );
    });
    return { result: toolResultOf(result, (text) => redactText(text, server.secrets())) };
  } catch (error) {
    const failed = classifyError(error);
    const cause = redactError(failed.message, server.secrets());
    const isTransient = failed.failure.type === "transient";
    if (!sent || wasRejected(failed)) {
      return {
        result: errorResult(notRun(cause), isTransient),
        isSessionLost: session.id !== "" && isUnknownSession(failed),
      };
    }
    if (failed instanceof ReplyTooLarge) return { result: oversized() };
    if (isRpcError(error)) return { result: errorResult(cause) };
    // A 500 or a timeout may be caused by the arguments and would then recur, so isn't an outage.
    const isDown = isTransient && failed.status !== 500 && !signal.aborted;
    return { result: errorResult(outcomeUnknown(cause), isDown && repeatable) };
  }
}

/**
 * Since MCP's 2026 version, a tool's schema may ask for arguments to be copied into headers. Without a definition, the
 * library would find that out by sending the call, and then send it again.
 */
async function definitionOf(mcp: McpClient, name: string): Promise<Tool> {
  const listed = mcp.client.getProtocolEra() === "modern" ? (await readTools(mcp)).get(name) : undefined;
  return { name, inputSchema: objectSchema(listed?.inputSchema) };
}
