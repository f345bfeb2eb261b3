import { ProxyError } from "../../base/http/proxy.ts";
import { explain, failureOfResponse } from "../model/failure.ts";
import { TimedOut } from "./deadline.ts";
import type { ServerFailure } from "./offer.ts";
import { connectionFailed, notUnderstood, serverAnswered } from "./wording.ts";

/** Carries an already classified failure up through the client library. */
export class ServerFailed extends Error {
  constructor(
    readonly failure: ServerFailure,
    readonly status?: number,
    readonly headers?: Headers,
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

/** For what a person must put right on this machine, after which the run can be resumed. */
export function unusable(message: string): ServerFailure {
  return { type: "blocked", code: "connection_unusable", message };
}

/** Classifies an error that is not of a protocol's own library. */
export function asServerFailed(error: unknown): ServerFailed {
  if (error instanceof ServerFailed) return error;
  if (error instanceof TimedOut) return new ServerFailed({ type: "transient", message: error.message });
  // A SyntaxError quotes a few characters of its input, which could be part of a secret that redaction misses.
  return new ServerFailed(refused(notUnderstood(error instanceof SyntaxError ? error.name : explain(error))));
}

/** Whether the server rejected the request, so that the tool didn't run. */
export function wasRejected({ status }: ServerFailed): boolean {
  return status !== undefined && status < 500;
}
