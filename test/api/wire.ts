import { once } from "node:events";
import { request } from "node:http";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { stringify } from "yaml";
import type { Endpoint } from "../support/api.ts";
import { ADAPTER_HEADERS } from "./adapter-samples.ts";
import { mediaTypesOf } from "./description.ts";
import type { Draft } from "./requests.ts";

export type Reply = { status: number; type: string | undefined; text: string };

/** Node's server refuses a longer request line before the API sees it. */
const MAX_TARGET = 12_000;

/** An adapter may wait for a run, or stream it, and a generated scripted rule may make that last for minutes. */
const ADAPTER_MS = 5000;

export function pathOf(operation, { params }: Draft): string {
  return operation.path.replace(/\{(\w+)\}/g, (_, name) => params[name]);
}

export function targetOf(operation, draft: Draft): string {
  const query = String(new URLSearchParams(draft.query));
  return `${pathOf(operation, draft)}${query && `?${query}`}`.slice(0, MAX_TARGET);
}

function contentOf({ body, encoding }: Draft): [type: string, content: string | Buffer] {
  const json = JSON.stringify(body) ?? "";
  switch (encoding) {
    case "yaml":
      return ["application/yaml", stringify(body) ?? ""];
    case "mislabelled":
      return ["application/json", stringify(body) ?? ""];
    case "cut short":
      return ["application/yaml", json.slice(0, -1)];
    case "not UTF-8":
      return ["application/json", Buffer.from(json, "utf16le").fill(0xff, 0, Math.min(1, json.length))];
    default:
      return ["application/json", json];
  }
}

/** By `node:http`, since `fetch` would tidy a path such as `/v1/runs/..` away. Undefined if it hung up on an adapter. */
export async function send({ url, apiKey }: Endpoint, operation, draft: Draft): Promise<Reply | undefined> {
  const [type, content] = contentOf(draft);
  const given = Object.entries(draft.headers ?? {}).filter(([, value]) => value !== undefined);
  const headers = {
    authorization: `Bearer ${apiKey}`,
    "content-type": type,
    "content-length": Buffer.byteLength(content),
    ...(operation.isAdapter && { ...ADAPTER_HEADERS, accept: mediaTypesOf(operation).join(", ") }),
    ...Object.fromEntries(given),
  };
  const signal = operation.isAdapter ? AbortSignal.timeout(ADAPTER_MS) : undefined;
  const sent = request(url, { method: operation.method, path: targetOf(operation, draft), headers, signal });
  try {
    const [response] = await once(sent.end(content), "response");
    const bytes = await buffer(response);
    const text = String(response.headers["content-encoding"] === "gzip" ? gunzipSync(bytes) : bytes);
    return { status: response.statusCode, type: response.headers["content-type"], text };
  } catch (error) {
    if (!signal?.aborted) throw error;
    return undefined;
  }
}
