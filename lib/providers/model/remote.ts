import { adapt } from "./adaptations.ts";
import { attemptCall } from "./attempt.ts";
import type { Capabilities } from "./capabilities.ts";
import type { RemoteConnection } from "./connection.ts";
import { capabilitiesOf } from "./known-models.ts";
import { mediaBytes, unsupportedFile, withFilesNamed } from "./media.ts";
import { makeRoomFor } from "./memory.ts";
import type { CallOutcome } from "./outcome.ts";
import { maxTokensOf, planCall } from "./plan.ts";
import type { ModelRequest } from "./request.ts";

/** Sends a request fitted to the model's known capabilities, and resends it without whatever is rejected. */
export async function callRemote(
  connection: RemoteConnection,
  request: ModelRequest,
  signal: AbortSignal,
): Promise<CallOutcome> {
  const known = capabilitiesOf(connection, request.model);
  const unsupported = unsupportedFile(request, known);
  if (unsupported) return unsupported;
  // Fix the token limit now, so that no adaptation can raise the cost above what was reserved.
  let capabilities: Capabilities = { ...known, defaultMaxTokens: maxTokensOf(request.settings, known) };
  // The error that prompted a guessed adaptation. If the guess fails too, this may be the real cause.
  let firstError: string | undefined;
  for (;;) {
    const plan = planCall(connection.type, request, capabilities);
    makeRoomFor(mediaBytes(request.messages));
    const outcome = await attemptCall(connection, request, plan, signal);
    // An interrupted call may have been billed, so only the caller may decide to make another.
    if (outcome.type === "reply" || outcome.type === "aborted" || outcome.interrupted) return outcome;

    const adaptation = adapt({ connection, request, plan, failure: outcome });
    if (adaptation === undefined) {
      if (outcome.type !== "refused") return outcome;
      const addsCause = firstError !== undefined && firstError !== outcome.message;
      const message = addsCause ? `${firstError}\nAsked another way: ${outcome.message}` : outcome.message;
      return { ...outcome, message: withFilesNamed(message, request) };
    }
    if (adaptation.isGuess) firstError ??= outcome.message;
    capabilities = { ...capabilities, ...adaptation.change };
  }
}
