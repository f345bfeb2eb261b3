import { INTERNAL_ERROR, ProtocolError, SdkError, SdkErrorCode, SdkHttpError } from "@modelcontextprotocol/client";
import { ProxyError } from "../../../base/http/proxy.ts";
import { explain, failureOfResponse } from "../../model/failure.ts";
import { TimedOut } from "../deadline.ts";
import type { ServerFailure } from "../offer.ts";
import { BROKE_OFF, connectionFailed, notUnderstood, serverAnswered, serverError } from "../stand-ins.ts";

/** Marks the error that stands in for a reply whose stream ended without it. No server can send a symbol. */
export const UNANSWERED = Symbol("unanswered");

/** Carries a failure that is already understood up through the client library. */
export class ServerFailed extends Error {
  constructor(
    readonly failure: ServerFailure,
    /** The HTTP status, if the server answered with one. */
    readonly status?: number,
  ) {
    super(failure.message);
  }
}

export class SentTooMuch extends ServerFailed {}

export function refused(message: string): ServerFailure {
  return { type: "refused", code: "tool_server_refused", message };
}

/** A status means here what it means from a model's provider, except that a tool server has no quota to top up. */
export function failureOfStatus(status: number, headers: Headers, body: string): ServerFailure {
  const message = serverAnswered(status, body);
  const meaning = failureOfResponse(status, headers, "");
  if (meaning.type === "transient") return { ...meaning, message };
  return meaning.code === "bad_credentials" ? { type: "blocked", code: meaning.code, message } : refused(message);
}

export function networkFault(error: unknown): ServerFailed {
  const message = connectionFailed(explain(error));
  const proxyFault = error instanceof Error && error.cause instanceof ProxyError ? error.cause.code : undefined;
  if (proxyFault === "PROXY_AUTHENTICATION")
    return new ServerFailed({ type: "blocked", code: "bad_credentials", message }, 407);
  return new ServerFailed(proxyFault === "PROXY_INVALID" ? refused(message) : { type: "transient", message });
}

/** What anything thrown during a session means. */
export function understood(error: unknown): ServerFailed {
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
  if (error instanceof Error && error.cause instanceof Error) return understood(error.cause);
  // A parser quotes a few characters of what it choked on, which could be too little of a secret to be redacted.
  return new ServerFailed(refused(notUnderstood(error instanceof SyntaxError ? error.name : explain(error))));
}

/** Whether the server turned a request away, so that nothing was run. */
export function wasTurnedAway({ status }: ServerFailed): boolean {
  return status !== undefined && status < 500;
}

/** The protocol says 404. The reference server, and the many that copy it, answer 400 and name the session. */
export function isUnknownSession({ status, message }: ServerFailed): boolean {
  return status === 404 || (status === 400 && /session/i.test(message));
}

/** Whether the server itself answered a request with an error. */
export function isServersAnswer(error: unknown): boolean {
  return error instanceof ProtocolError && error.data !== UNANSWERED;
}
