import { adapt } from "./adaptations.ts";
import { attemptCall } from "./attempt.ts";
import type { Capabilities } from "./capabilities.ts";
import type { RemoteConnection } from "./connection.ts";
import { capabilitiesOf } from "./known-models.ts";
import type { CallOutcome } from "./outcome.ts";
import { maxTokensOf, planCall } from "./plan.ts";
import type { ModelRequest } from "./request.ts";

/** Sends a request as its model is known to accept it, and again without whatever the provider then refuses. */
export async function callRemote(
  connection: RemoteConnection,
  request: ModelRequest,
  signal: AbortSignal,
): Promise<CallOutcome> {
  const known = capabilitiesOf(connection, request.model);
  // Fixed now, so that no change can raise it past what a cost cap has set aside.
  let capabilities: Capabilities = { ...known, defaultMaxTokens: maxTokensOf(request.settings, known) };
  // The refusal that led to a guess. If the guess fails too, this may well be the real cause.
  let unexplained: string | undefined;
  for (;;) {
    const plan = planCall(connection.type, request, capabilities);
    const outcome = await attemptCall(connection, request, plan, signal);
    // An interrupted call may have been billed, so only the caller may decide to make another.
    if (outcome.type === "reply" || outcome.type === "aborted" || outcome.interrupted) return outcome;

    const adaptation = adapt({ connection, request, plan, failure: outcome });
    if (adaptation === undefined) {
      const addsCause = outcome.type === "refused" && unexplained !== undefined && unexplained !== outcome.message;
      return addsCause ? { ...outcome, message: `${unexplained}\nAsked another way: ${outcome.message}` } : outcome;
    }
    if (adaptation.isGuess) unexplained ??= outcome.message;
    capabilities = { ...capabilities, ...adaptation.change };
  }
}
