import type { Tool } from "@modelcontextprotocol/client";
import { redactError, redactText, secretsOf } from "../../model/redaction.ts";
import type { McpConnection } from "../connection.ts";
import { objectSchema } from "../input-schema.ts";
import { errorResult, oversized, resultOf, type ToolRequest, type ToolResult } from "../result.ts";
import { notRun, outcomeUnknown, SESSION_LOST } from "../stand-ins.ts";
import type { Link } from "./client.ts";
import { isServersAnswer, isUnknownSession, SentTooMuch, understood, wasTurnedAway } from "./failure.ts";
import { readTools } from "./list.ts";
import { resultText } from "./result-text.ts";
import { endSession, inSession, type McpSession, openSession } from "./session.ts";

const IDEMPOTENCY_META_KEY = "consort/idempotencyKey";

/** A session to call in. `isReplacement` means that the model chose the call with an earlier session in mind. */
export type Joined = { session: McpSession; isReplacement: boolean };

/** Keeps a session between calls. It opens one if it has none, or only the one that `lostId` names. */
export type SessionKeeper = (open: () => Promise<McpSession>, lostId?: string) => Promise<Joined>;

class NotOpened extends Error {}

/** Without a keeper, the call has a session of its own. Only a keeper's own errors are thrown. */
export async function callMcpTool(
  connection: McpConnection,
  request: ToolRequest,
  signal: AbortSignal,
  keeper?: SessionKeeper,
): Promise<ToolResult> {
  const open = (): Promise<McpSession> =>
    openSession(connection, signal).catch((cause: unknown) => Promise.reject(new NotOpened("", { cause })));
  try {
    if (keeper) return await callInKeptSession(connection, request, signal, (lostId) => keeper(open, lostId));
    const session = await open();
    return (await send(connection, session, request, signal).finally(() => endSession(connection, session))).result;
  } catch (error) {
    if (!(error instanceof NotOpened)) throw error;
    const { message, failure } = understood(error.cause);
    return errorResult(notRun(redactError(message, secretsOf(connection))), failure.type === "transient");
  }
}

async function callInKeptSession(
  connection: McpConnection,
  request: ToolRequest,
  signal: AbortSignal,
  join: (lostId?: string) => Promise<Joined>,
): Promise<ToolResult> {
  let joined = await join();
  if (!joined.isReplacement) {
    const { result, isSessionLost } = await send(connection, joined.session, request, signal);
    if (!isSessionLost) return result;
    joined = await join(joined.session.id);
  }
  // The call may build on state that is gone, so only one that is safe to repeat goes to the new session.
  if (!request.repeatable) return errorResult(notRun(SESSION_LOST));
  const { result } = await send(connection, joined.session, request, signal);
  return { ...result, text: `[${SESSION_LOST}]\n${result.text}` };
}

async function send(
  connection: McpConnection,
  session: McpSession,
  { tool, arguments: given, idempotencyKey, repeatable }: ToolRequest,
  signal: AbortSignal,
): Promise<{ result: ToolResult; isSessionLost?: boolean }> {
  let sent = false;
  try {
    const result = await inSession(connection, session, signal, async (link) => {
      const toolDefinition = await definitionOf(link, tool);
      sent = true;
      return link.client.callTool(
        { name: tool, arguments: given, _meta: { [IDEMPOTENCY_META_KEY]: idempotencyKey } },
        { ...link.options, toolDefinition, headers: { "idempotency-key": idempotencyKey } },
      );
    });
    return { result: resultOf(redactText(resultText(result), secretsOf(connection)), result.isError === true) };
  } catch (error) {
    const failed = understood(error);
    const cause = redactError(failed.message, secretsOf(connection));
    const isTransient = failed.failure.type === "transient";
    if (!sent || wasTurnedAway(failed)) {
      return {
        result: errorResult(notRun(cause), isTransient),
        isSessionLost: session.id !== "" && isUnknownSession(failed),
      };
    }
    if (failed instanceof SentTooMuch) return { result: oversized() };
    if (isServersAnswer(error)) return { result: errorResult(cause) };
    // A 500, or running out of time, may be owed to the call's arguments, and would then happen every time.
    const isDown = isTransient && failed.status !== 500 && !signal.aborted;
    return { result: errorResult(outcomeUnknown(cause), isDown && repeatable) };
  }
}

/**
 * Since the protocol of 2026, a tool's schema may ask for arguments to be copied into headers. Without a definition,
 * the library would find that out by sending the call, and then send it again.
 */
async function definitionOf(link: Link, name: string): Promise<Tool> {
  const listed = link.client.getProtocolEra() === "modern" ? (await readTools(link)).get(name) : undefined;
  return { name, inputSchema: objectSchema(listed?.inputSchema) };
}
