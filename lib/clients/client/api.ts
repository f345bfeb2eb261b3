import createFetchClient, { type Client } from "openapi-fetch";
import type { components, paths } from "./schema.ts";

export type { components, paths };
export type Schemas = components["schemas"];
export type Run = Schemas["Run"];
/** A route may also stream, and what is parsed is always its JSON. */
type Json = `application/${string}json`;
export type ConsortClient = Client<paths, Json>;

export type ClientOptions = {
  url: string;
  apiKey: string;
  fetch?: (request: Request) => Promise<Response>;
};

/** The API refused a request, or failed on it. */
export class ApiError extends Error {
  override readonly name = "ApiError";

  constructor(readonly problem: Schemas["ProblemDocument"]) {
    super(problem.detail);
  }
}

/** A client whose paths, bodies and replies are typed from `openapi.yaml`. */
export function createClient({ url, apiKey, fetch }: ClientOptions): ConsortClient {
  return createFetchClient<paths, Json>({
    baseUrl: url,
    headers: { authorization: `Bearer ${apiKey}` },
    redirect: "error",
    fetch: (request) => sendUntilReady(request, fetch ?? globalThis.fetch),
  });
}

const MAX_RETRY_AFTER_SECONDS = 60;
const MAX_WAIT_MS = 30 * 60 * 1000;

/** Only a 503 with `Retry-After` says that the request changed nothing, and that its answer is being prepared. */
async function sendUntilReady(request: Request, send: (request: Request) => Promise<Response>): Promise<Response> {
  for (const deadline = Date.now() + MAX_WAIT_MS; ; ) {
    // In Node an abort reaches a copy only while something holds it, and may never reach a bare clone.
    const copy = new Request(request.clone(), { signal: request.signal });
    const response = await send(copy);
    const seconds = Number(response.headers.get("retry-after") ?? Number.NaN);
    const isPreparing = response.status === 503 && response.headers.get("content-type") === "application/problem+json";
    if (!isPreparing || !(seconds <= MAX_RETRY_AFTER_SECONDS) || Date.now() > deadline) return response;
    await response.body?.cancel();
    await new Promise((resolve) => setTimeout(resolve, Math.max(1, seconds) * 1000));
    copy.signal.throwIfAborted();
  }
}

export type Reply<T> = { data?: T; error?: Schemas["ProblemDocument"]; response: Response };

/** The document of a reply, or an `ApiError`: `await unwrap(client.GET("/v1/runs"))`. */
export async function unwrap<T>(call: Promise<Reply<T>>): Promise<T> {
  const { data, error, response } = await call;
  if (response.ok) return data as T;
  // A gateway or a proxy in between doesn't answer with a problem document.
  const { status, statusText: title } = response;
  throw new ApiError(error?.detail ? error : { type: "about:blank", title, status, detail: `HTTP ${status} ${title}` });
}

/** An older backend sends no ETag. */
export type Tagged<T> = { value: T; etag: string | undefined };

/** Keeps a reply's `ETag` beside its document, for a later `If-Match`: `await unwrap(withEtag(client.GET(…)))`. */
export async function withEtag<T>(call: Promise<Reply<T>>): Promise<Reply<Tagged<T>>> {
  const { data, error, response } = await call;
  const etag = response.headers.get("etag") ?? undefined;
  return { data: data === undefined ? undefined : { value: data, etag }, error, response };
}

/** Long-polls until the run is neither pending nor running. */
export async function waitForRun(client: ConsortClient, id: string): Promise<Run> {
  for (;;) {
    const run = await unwrap(client.GET("/v1/runs/{id}", { params: { path: { id }, query: { wait: 25 } } }));
    if (run.status !== "pending" && run.status !== "running") return run;
  }
}
