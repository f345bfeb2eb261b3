import {
  Client,
  INTERNAL_ERROR,
  isJSONRPCRequest,
  type JSONRPCMessage,
  type RequestOptions,
  StreamableHTTPClientTransport,
  type TransportSendOptions,
} from "@modelcontextprotocol/client";
import { MAX_TIMEOUT_SECONDS, type McpConnection } from "../connection.ts";
import { untilAborted } from "../deadline.ts";
import { BROKE_OFF } from "../stand-ins.ts";
import { UNANSWERED } from "./failure.ts";
import { sessionFetch } from "./fetch.ts";

/** `options` go with every request. */
export type Session = { client: Client; options: RequestOptions };

/** Short, because a cancelled run waits for it. */
const FAREWELL_MS = 1000;

/** The library would give up after a minute. This puts its timer behind any deadline of ours. */
const LIBRARY_TIMEOUT_MS = 2 * MAX_TIMEOUT_SECONDS * 1000;

/** Fails a request whose stream ends without an answer. The library would go on waiting for one. */
class AnsweringTransport extends StreamableHTTPClientTransport {
  override send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    if (!isJSONRPCRequest(message)) return super.send(message, options);
    const error = { code: INTERNAL_ERROR, message: BROKE_OFF, data: UNANSWERED };
    // The client ignores this for a request that already has its answer.
    const onRequestStreamEnd = (): void => this.onmessage?.({ jsonrpc: "2.0", id: message.id, error });
    return super.send(message, { ...options, onRequestStreamEnd });
  }
}

/** Opens a session for `work` alone. However that ends, the server is told and no request is left open. */
export async function inSession<T>(
  connection: McpConnection,
  deadline: AbortSignal,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  const session = new AbortController();
  const signal = AbortSignal.any([deadline, session.signal]);
  const options = { signal, timeout: LIBRARY_TIMEOUT_MS };
  const transport = new AnsweringTransport(new URL(connection.baseUrl), {
    fetch: sessionFetch(session),
    requestInit: { headers: headersOf(connection) },
  });
  const client = new Client(
    { name: "consort", version: "1" },
    // To fulfil a server's request for more input, the library would send the call again.
    { versionNegotiation: { mode: "auto" }, inputRequired: { autoFulfill: false }, logger: {} },
  );

  try {
    return await untilAborted(signal, async () => {
      await client.connect(transport, options);
      return work({ client, options });
    });
  } finally {
    // A server that misses the farewell expires the session itself, and the work's outcome stands.
    await untilAborted(AbortSignal.timeout(FAREWELL_MS), () => transport.terminateSession()).catch(() => {});
    await transport.close();
  }
}

function headersOf({ apiKey, headers }: McpConnection): Headers {
  const all = new Headers(headers);
  if (apiKey !== undefined && !all.has("authorization")) all.set("authorization", `Bearer ${apiKey}`);
  return all;
}
