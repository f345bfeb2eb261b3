import {
  A2A_CONTENT_TYPE,
  A2A_PROTOCOL_VERSION,
  A2A_VERSION_HEADER,
  formatSSEErrorEvent,
  formatSSEEvent,
  StreamResponse,
} from "@a2a-js/sdk";
import {
  A2A_ERROR_CODE,
  A2AError,
  ContentTypeNotSupportedError,
  JsonRpcRequestMalformedError,
  RequestMalformedError,
  restStatusFor,
  toJsonRpcError,
  toRestErrorBody,
  UnsupportedOperationError,
  VersionNotSupportedError,
} from "@a2a-js/sdk/errors";
import { z } from "zod";
import { own } from "../../../../lib/base/json.ts";
import { clip, quote } from "../../../../lib/base/phrases.ts";
import { Refusal } from "../../../../lib/base/refusal.ts";
import { UnusablePart } from "../../../../lib/service/conversation/files.ts";
import { failureText, refusalText } from "../../failure.ts";
import type { Http } from "../../http.ts";
import type { RouteRequest } from "../../route.ts";
import { eventStream } from "../../sse.ts";
import { readJson, refuseRounded } from "../json-body.ts";
import { patienceOf } from "../patience.ts";
import { type Method, OPERATIONS, type Outcome } from "./operations.ts";
import type { Call } from "./task.ts";

type Request = RouteRequest<{ protocol: string; id?: string }, unknown, unknown>;

/** How a binding wraps what the methods give. */
type Binding = {
  mediaType: string;
  success(result: unknown): unknown;
  failure(error: A2AError): { status: number; body: unknown };
};

const rpcSchema = z.object({
  jsonrpc: z.literal("2.0"),
  id: z.union([z.string(), z.number(), z.null()]).default(null),
  method: z.string(),
  params: z.unknown().default({}),
});

/** The specification takes a request with no version for 0.3. */
function requireVersion({ request }: Http): void {
  const given = request.headers.get(A2A_VERSION_HEADER) || new URL(request.url).searchParams.get(A2A_VERSION_HEADER);
  if (given?.split(".", 2).join(".") === A2A_PROTOCOL_VERSION) return;
  const advice = `send the header "${A2A_VERSION_HEADER}: ${A2A_PROTOCOL_VERSION}"`;
  throw new VersionNotSupportedError(`This agent doesn't speak A2A ${clip(given || "0.3")}; ${advice}`);
}

/** Undefined if A2A has no error for it, as for a missing scope. That is then answered as on any other route. */
function a2aErrorOf(error: unknown): A2AError | undefined {
  if (error instanceof A2AError) return error;
  if (error instanceof UnusablePart) return new ContentTypeNotSupportedError(error.message);
  if (!(error instanceof Refusal)) return undefined;
  if (error.kind === "conflict") return new UnsupportedOperationError(error.message);
  if (error.kind !== "invalid" && error.kind !== "malformed") return undefined;
  return new RequestMalformedError(refusalText(error));
}

async function* framesOf(call: Call, binding: Binding, updates: AsyncIterable<StreamResponse>): AsyncGenerator<string> {
  try {
    for await (const update of updates) yield formatSSEEvent(binding.success(StreamResponse.toJSON(update)));
  } catch (error) {
    const message = failureText(call.platform, error, `/a2a/${call.protocol}`);
    yield formatSSEErrorEvent(binding.failure(new A2AError(message)).body);
  }
}

async function respond(request: Request, binding: Binding, act: (call: Call) => Promise<Outcome>): Promise<Response> {
  const { platform, caller, params, http, trace } = request;
  const call = {
    platform,
    caller,
    protocol: params.protocol,
    patience: patienceOf(http),
    canStream: http.canStream,
    trace,
  };
  const headers = { "content-type": binding.mediaType };
  try {
    const outcome = await act(call);
    if ("updates" in outcome) return eventStream(http, framesOf(call, binding, outcome.updates));
    return Response.json(binding.success(outcome.result), { headers });
  } catch (error) {
    const known = a2aErrorOf(error);
    if (!known) throw error;
    const { status, body } = binding.failure(known);
    return Response.json(body, { status, headers });
  }
}

export function respondToRest(request: Request, method: Method): Promise<Response> {
  const { http, source, params } = request;
  const binding: Binding = {
    mediaType: A2A_CONTENT_TYPE,
    success: (result) => result,
    failure: (error) => ({ status: restStatusFor(error), body: toRestErrorBody(error, restStatusFor(error)) }),
  };
  return respond(request, binding, (call) => {
    requireVersion(http);
    const query = [...new URL(http.request.url).searchParams].filter(([, value]) => value !== "");
    const isMessage = method === "SendMessage" || method === "SendStreamingMessage";
    const given = isMessage ? readJson(source, ["data"]) : { ...Object.fromEntries(query), id: params.id };
    return OPERATIONS[method](call, given);
  });
}

function readRpc(source: string): z.infer<typeof rpcSchema> {
  let body: unknown;
  try {
    body = JSON.parse(source);
  } catch {
    const message = "The body is not valid JSON";
    throw new JsonRpcRequestMalformedError({ envelopeCode: A2A_ERROR_CODE.PARSE_ERROR, message });
  }
  const { data } = rpcSchema.safeParse(body);
  if (data) return data;
  const message = 'The body must be one JSON-RPC request, with "jsonrpc": "2.0" and a method';
  throw new JsonRpcRequestMalformedError({ envelopeCode: A2A_ERROR_CODE.INVALID_REQUEST, message });
}

export function respondToJsonRpc(request: Request): Promise<Response> {
  let id: string | number | null = null;
  const binding: Binding = {
    mediaType: "application/json",
    success: (result) => ({ jsonrpc: "2.0", id, result }),
    failure: (error) => ({ status: 200, body: { jsonrpc: "2.0", id, error: toJsonRpcError(error) } }),
  };
  return respond(request, binding, (call) => {
    const rpc = readRpc(request.source);
    id = rpc.id;
    requireVersion(request.http);
    refuseRounded(request.source, ["data"]);
    const act = own(OPERATIONS, rpc.method);
    if (act) return act(call, rpc.params);
    const message = `A2A ${A2A_PROTOCOL_VERSION} has no method ${quote(rpc.method)}`;
    throw new JsonRpcRequestMalformedError({ envelopeCode: A2A_ERROR_CODE.METHOD_NOT_FOUND, message });
  });
}
