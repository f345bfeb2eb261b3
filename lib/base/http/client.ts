import type { Duplex, Readable } from "node:stream";
import { Agent, buildConnector, type Dispatcher } from "undici";
import { untilAborted } from "./abort.ts";
import { type HttpProxy, ProxyError, proxyFor } from "./proxy.ts";

export type HttpRequest = {
  method?: string;
  headers?: RequestInit["headers"];
  body?: string | Uint8Array | Readable;
  signal?: AbortSignal | null;
  /** The idle timeout. Without it, `signal` is the only deadline once connected. */
  idleMs?: number;
};

/** The caller reads `body` to its end, or destroys it. */
export type HttpResponse = { status: number; headers: Headers; body: Readable };

/** An abort doesn't close a socket that is still connecting, so connecting has its own timeout. */
const CONNECT_MS = 30_000;

/** Idle sockets are closed before a server would close them, so that no request is written to a dead one. */
const POOLING = { keepAliveTimeout: 4000, keepAliveMaxTimeout: 4000 };

const connect = buildConnector({ timeout: CONNECT_MS });
const direct = new Agent({ ...POOLING, connect });
const tunnels = new Map<string, Agent>();

/**
 * Every request that Consort makes outside the AWS SDK. It goes through the environment's proxy, is sent once, and
 * follows no redirect, which would carry a key to another address.
 */
export async function sendRequest(url: URL, request: HttpRequest = {}): Promise<HttpResponse> {
  const { signal } = request;
  return signal ? untilAborted(signal, () => dispatch(url, request)) : dispatch(url, request);
}

async function dispatch(url: URL, { method, headers, body, signal, idleMs = 0 }: HttpRequest): Promise<HttpResponse> {
  const proxy = proxyFor(url, process.env);
  const options = {
    origin: url.origin,
    path: url.pathname + url.search,
    method: (method ?? "GET") as Dispatcher.HttpMethod,
    headers: { "user-agent": "Consort", ...Object.fromEntries(new Headers(headers)) },
    body,
    signal,
    headersTimeout: idleMs,
    bodyTimeout: idleMs,
  };
  if (!proxy) return responseOf(await direct.request(options));
  if (url.protocol === "https:") return responseOf(await tunnelThrough(proxy).request(options));

  // Plain HTTP is handed to the proxy whole, since most proxies open tunnels to port 443 alone.
  const forwarded = { ...options.headers, ...proxy.headers, host: url.host };
  const response = responseOf(
    await direct.request({ ...options, origin: proxy.origin, path: url.origin + options.path, headers: forwarded }),
  );
  if (response.status !== 407) return response;
  response.body.destroy();
  throw refusedBy(proxy, response.status);
}

function responseOf({ statusCode, headers, body }: Dispatcher.ResponseData): HttpResponse {
  // A reader of the body still sees the error. An unread body's error must not crash the process.
  body.on("error", () => {});
  // undici decodes a value as UTF-8, and `Headers` takes only bytes.
  const pairs = Object.entries(headers).map(([name, value]) => [name, Buffer.from(String(value)).toString("latin1")]);
  return { status: statusCode, headers: new Headers(pairs), body };
}

/** undici's ProxyAgent would reconnect without end to a proxy that hangs up on CONNECT. */
function tunnelThrough(proxy: HttpProxy): Agent {
  const key = JSON.stringify(proxy);
  const connectThrough: buildConnector.connector = (target, callback) => {
    openTunnel(proxy, target.port ? `${target.host}` : `${target.host}:443`)
      .then((socket) => connect(Object.assign({ httpSocket: socket }, target), callback))
      .catch((error: Error) => callback(error, null));
  };
  const agent = tunnels.get(key) ?? new Agent({ ...POOLING, connect: connectThrough });
  tunnels.set(key, agent);
  return agent;
}

async function openTunnel(proxy: HttpProxy, host: string): Promise<Duplex> {
  const options = { origin: proxy.origin, path: host, headers: { ...proxy.headers, host }, headersTimeout: CONNECT_MS };
  const { statusCode, socket } = await direct.connect(options).catch((error: NodeJS.ErrnoException) => {
    throw new ProxyError("PROXY_FAILED", `the proxy ${proxy.origin} failed (${error.code ?? error.name})`);
  });
  if (statusCode === 200) return socket;
  socket.on("error", () => {}).destroy();
  throw refusedBy(proxy, statusCode);
}

function refusedBy({ origin }: HttpProxy, status: number): ProxyError {
  return status === 407
    ? new ProxyError("PROXY_AUTHENTICATION", `the proxy ${origin} answered 407: check the user and password in its URL`)
    : new ProxyError("PROXY_FAILED", `the proxy ${origin} answered ${status}`);
}
