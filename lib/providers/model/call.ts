import type { ModelConnection } from "./connection.ts";
import type { CallOutcome } from "./outcome.ts";
import type { ModelRequest } from "./request.ts";
import { callScripted } from "./scripted.ts";

export type { CallOutcome } from "./outcome.ts";

/**
 * One attempt at one reply. Whatever the provider does comes back as an outcome, free of the connection's secrets.
 * A declined request may be sent again in another form, but a fault is never retried and no deadline is set: the
 * caller decides both, and ends a call through `signal`.
 */
export async function callModel(
  connection: ModelConnection,
  request: ModelRequest,
  signal: AbortSignal,
): Promise<CallOutcome> {
  if (signal.aborted) return { type: "aborted" };
  if (connection.type === "scripted") return callScripted(connection, request, signal);
  const { callRemote } = await import("./remote.ts");
  return callRemote(connection, request, signal);
}
