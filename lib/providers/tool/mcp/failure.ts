import { INTERNAL_ERROR, ProtocolError, SdkError, SdkErrorCode, SdkHttpError } from "@modelcontextprotocol/client";
import { asServerFailed, failureOfStatus, refused, ServerFailed } from "../failure.ts";
import { BROKE_OFF, connectionFailed, serverError } from "../wording.ts";

/** Marks the synthetic error for a stream that ended without a reply. A server can't forge a symbol. */
export const UNANSWERED = Symbol("unanswered");

export function classifyError(error: unknown): ServerFailed {
  if (error instanceof ServerFailed) return error;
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
  return asServerFailed(error);
}

/** The protocol says 404. The reference server, and the many that copy it, answer 400 and name the session. */
export function isUnknownSession({ status, message }: ServerFailed): boolean {
  return status === 404 || (status === 400 && /session/i.test(message));
}

export function isRpcError(error: unknown): boolean {
  return error instanceof ProtocolError && error.data !== UNANSWERED;
}
