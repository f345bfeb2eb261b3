import { codeOf, Failure, refusal } from "../failure.ts";

export const TRANSFER_IDLE_MS = 300_000;

/** Names the system's reason, and never the URL, which is a credential. */
export function transferFailure(what: string, error: unknown): Failure {
  if (error instanceof Failure) return error;
  const cause = error instanceof Error ? (error.cause ?? error) : error;
  return refusal(503, `${what} (${codeOf(cause) ?? String(cause)})`);
}
