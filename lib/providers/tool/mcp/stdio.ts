import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { type Client, type PriorDiscovery, SdkError, SdkErrorCode } from "@modelcontextprotocol/client";
import { z } from "zod";
import { untilAborted } from "../../../base/http/abort.ts";
import { NotStarted, type Program } from "../../../platform/programs.ts";
import { secretsOf } from "../../model/redaction.ts";
import type { McpConnection } from "../connection.ts";
import { TimedOut } from "../deadline.ts";
import { refused, ServerFailed, unusable } from "../failure.ts";
import { replyTooLarge } from "../fetch.ts";
import { describeEnding, programsOf, type ToolPlatform } from "../programs.ts";
import { notStarted, SESSION_LOST } from "../wording.ts";
import { CLEANUP_MS, LEGACY, newClient, requestOptions } from "./client.ts";
import { isRpcError } from "./failure.ts";
import { PipeTransport } from "./pipes.ts";
import type { McpServer, McpSession, Work } from "./server.ts";

type Running = { connection: McpConnection; program: Program; transport: PipeTransport; client: Client; calls: number };

/** A session is a process, by an id of our own. One that isn't here has ended, or was an earlier backend's. */
const sessions = new Map<string, Running>();

export function stdioServer(platform: ToolPlatform, connection: McpConnection, use?: { isBrief: boolean }): McpServer {
  const { command = [], env, cwd } = connection;

  async function start(deadline: AbortSignal): Promise<Running> {
    try {
      const program = await programsOf(platform).start(command, { env, cwd, ...use }, deadline);
      return { connection, program, transport: new PipeTransport(program), client: newClient(), calls: 0 };
    } catch (error) {
      if (!(error instanceof NotStarted)) throw error;
      const message = notStarted(error.message);
      throw new ServerFailed(deadline.aborted ? { type: "transient", message } : unusable(message));
    }
  }

  /** Some older servers exit at a request that comes before `initialize`, so a second process is sent only that. */
  async function open(deadline: AbortSignal, prior?: PriorDiscovery): Promise<McpSession> {
    const running = await start(deadline);
    const { program, transport, client } = running;
    try {
      await untilAborted(deadline, () => client.connect(transport, { ...requestOptions(deadline), prior }));
    } catch (error) {
      const ending = await program.stop();
      if (deadline.aborted) throw error;
      if (!prior) return open(deadline, LEGACY);
      throw isRpcError(error) ? error : new ServerFailed(unusable(describeEnding(ending, secretsOf(connection))));
    }
    const id = randomUUID();
    sessions.set(id, running);
    void program.ended.then(() => sessions.delete(id));
    program.setIdle(true);
    return { id, version: client.getNegotiatedProtocolVersion() ?? "" };
  }

  async function within<T>(session: McpSession, deadline: AbortSignal, work: Work<T>): Promise<T> {
    const running = sessions.get(session.id);
    if (!running?.program.stdin.writable || !isDeepStrictEqual(running.connection, connection)) {
      await end(session);
      throw new ServerFailed(refused(SESSION_LOST), 404);
    }
    const { program, transport, client } = running;
    running.calls++;
    program.setIdle(false);
    try {
      return await untilAborted(deadline, () => work({ client, options: requestOptions(deadline) }));
    } catch (error) {
      if (error instanceof TimedOut && (await isStuck(client))) await program.stop();
      if (!(error instanceof SdkError && error.code === SdkErrorCode.ConnectionClosed)) throw error;
      if (transport.isFlooded) throw replyTooLarge();
      // As with a 500, the arguments may have caused it, so it is no outage.
      const message = describeEnding(await program.ended, secretsOf(connection));
      throw new ServerFailed({ type: "transient", message }, 500);
    } finally {
      program.setIdle(--running.calls === 0);
    }
  }

  return { secrets: () => secretsOf(connection), open, within, end };
}

async function end({ id }: McpSession): Promise<void> {
  await sessions.get(id)?.program.stop();
}

/** A server that no longer answers at all would make each later call wait out its time too. */
function isStuck(client: Client): Promise<boolean> {
  return client.request({ method: "tools/list", params: {} }, z.unknown(), { timeout: CLEANUP_MS }).then(
    () => false,
    (error: unknown) => !isRpcError(error),
  );
}
