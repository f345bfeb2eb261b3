import { randomInt } from "node:crypto";
import {
  Client,
  INTERNAL_ERROR,
  isJSONRPCRequest,
  type JSONRPCMessage,
  type PriorDiscovery,
  type RequestOptions,
  StreamableHTTPClientTransport,
  type TransportSendOptions,
} from "@modelcontextprotocol/client";
import { untilAborted } from "../../../base/http/abort.ts";
import { type HttpMcpConnection, MAX_TIMEOUT_SECONDS } from "../connection.ts";
import { headersOf } from "../fetch.ts";
import { BROKE_OFF } from "../wording.ts";
import { UNANSWERED } from "./failure.ts";
import { limitedFetch } from "./fetch.ts";
import { withToken } from "./oauth.ts";
import type { McpClient } from "./server.ts";

export type HttpClient = McpClient & { transport: StreamableHTTPClientTransport };

export const LEGACY: PriorDiscovery = { kind: "legacy" };

/** How long a cancellation, or a session's end, may take to send. Short, because a cancelled run waits for it. */
export const CLEANUP_MS = 1000;

/** Some older servers never answer a method that they don't know. This leaves time to try `initialize` instead. */
const DISCOVER_MS = 10_000;

/** The library's default is one minute. This is longer than any of our deadlines, so ours always fire first. */
const LIBRARY_TIMEOUT_MS = 2 * MAX_TIMEOUT_SECONDS * 1000;

class Transport extends StreamableHTTPClientTransport {
  readonly notifications: Promise<unknown>[] = [];

  /** Fails a request whose stream ends without an answer. The library would go on waiting for one. */
  override send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    if (!isJSONRPCRequest(message)) {
      const sending = super.send(message, options);
      this.notifications.push(sending);
      return sending;
    }
    const error = { code: INTERNAL_ERROR, message: BROKE_OFF, data: UNANSWERED };
    // The client ignores this for a request that already has its answer.
    const onRequestStreamEnd = (): void => this.onmessage?.({ jsonrpc: "2.0", id: message.id, error });
    return super.send(message, { ...options, onRequestStreamEnd });
  }
}

/** Gives `work` a client of its own, not yet connected, with its own byte limit. No request is left open after it. */
export async function withClient<T>(
  connection: HttpMcpConnection,
  session: { id: string; version: string } | undefined,
  deadline: AbortSignal,
  work: (mcp: HttpClient) => Promise<T>,
): Promise<T> {
  const limit = new AbortController();
  const signal = AbortSignal.any([deadline, limit.signal]);
  const transport = new Transport(new URL(connection.baseUrl), {
    fetch: withToken(connection, limitedFetch(limit), signal),
    requestInit: { headers: headersOf(connection) },
    sessionId: session?.id,
    protocolVersion: session?.version,
  });
  const client = newClient();
  // A server tells a session's requests apart by id. Every client would count from 0, and there is no option for it.
  Object.assign(client, { _requestMessageId: randomInt(1, 2 ** 30) });

  try {
    return await untilAborted(signal, () => work({ client, transport, options: requestOptions(signal) }));
  } finally {
    // An aborted call has a cancellation on its way, which closing would cut off.
    await untilAborted(AbortSignal.timeout(CLEANUP_MS), () => Promise.allSettled(transport.notifications)).catch(
      () => {},
    );
    await transport.close();
  }
}

export function newClient(): Client {
  return new Client(
    { name: "consort", version: "1" },
    {
      versionNegotiation: { mode: "auto", probe: { timeoutMs: DISCOVER_MS } },
      // To fulfil a server's request for more input, the library would send the call again.
      inputRequired: { autoFulfill: false },
      logger: {},
    },
  );
}

export function requestOptions(signal: AbortSignal): RequestOptions {
  return { signal, timeout: LIBRARY_TIMEOUT_MS };
}
