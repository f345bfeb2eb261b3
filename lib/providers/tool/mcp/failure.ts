import { INTERNAL_ERROR, ProtocolError, SdkError, SdkErrorCode, SdkHttpError } from "@modelcontextprotocol/client";
import { ProxyError } from "../../../base/http/proxy.ts";
import { explain, failureOfResponse } from "../../model/failure.ts";
import { TimedOut } from "../deadline.ts";
import type { ServerFailure } from "../offer.ts";
import { BROKE_OFF, connectionFailed, notUnderstood, serverAnswered, serverError } from "../wording.ts";

/** Marks the synthetic error for a stream that ended without a reply. A server can't forge a symbol. */
export const UNANSWERED = Symbol("unanswered");

/** Carries an already classified failure up through the client library. */
export class ServerFailed extends Error {
  constructor(
    readonly failure: ServerFailure,
    readonly status?: number,
  ) {
    super(failure.message);
  }
}

export class ReplyTooLarge extends ServerFailed {}

export function refused(message: string): ServerFailure {
  return { type: "refused", code: "tool_server_refused", message };
}

/** Classifies a status as for a model provider, except that a spent quota counts as `refused`. */
export function failureOfStatus(status: number, headers: Headers, body: string): ServerFailure {
  const message = serverAnswered(status, body);
  const meaning = failureOfResponse(status, headers, "");
  if (meaning.type === "transient") return { ...meaning, message };
  return meaning.code === "bad_credentials" ? { type: "blocked", code: meaning.code, message } : refused(message);
}

export function networkError(error: unknown): ServerFailed {
  const message = connectionFailed(explain(error));
  const proxyCode = error instanceof Error && error.cause instanceof ProxyError ? error.cause.code : undefined;
  if (proxyCode === "PROXY_AUTHENTICATION")
    return new ServerFailed({ type: "blocked", code: "bad_credentials", message }, 407);
  return new ServerFailed(proxyCode === "PROXY_INVALID" ? refused(message) : { type: "transient", message });
}

export function classifyError(error: unknown): ServerFailed {
  if (error instanceof ServerFailed) return error;
  if (error instanceof TimedOut) return new ServerFailed({ type: "transient", message: error.message });
  if (error instanceof SdkHttpError) {
    const body = typeof error.data.text === "string" ? error.data.text : "";
    return new ServerFailed(failureOfStatus(error.status, new Headers(), body), error.status);
  }
  if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) {
    return new ServerFailed({ type: "transient", message: connectionFailed(error.message) });
  }
  if (error instanceof ProtocolError) {
    if (error.data === UNANSWERED) return new ServerFailed({ type: "transient", message: BROKE_OFF });
    const message = serverError(error.code, error.message);
    return new ServerFailed(error.code === INTERNAL_ERROR ? { type: "transient", message } : refused(message));
  }
  if (error instanceof Error && error.cause instanceof Error) return classifyError(error.cause);
  // A SyntaxError quotes a few characters of its input, which could be part of a secret that redaction misses.
  return new ServerFailed(refused(notUnderstood(error instanceof SyntaxError ? error.name : explain(error))));
}

/** Whether the server rejected the request, so that the tool didn't run. */
export function wasRejected({ status }: ServerFailed): boolean {
  return status !== undefined && status < 500;
}

/** The protocol says 404. The reference server, and the many that copy it, answer 400 and name the session. */
export function isUnknownSession({ status, message }: ServerFailed): boolean {
  return status === 404 || (status === 400 && /session/i.test(message));
}

export function isRpcError(error: unknown): boolean {
  return error instanceof ProtocolError && error.data !== UNANSWERED;
}
