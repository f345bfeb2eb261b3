import type { Invocation } from "../../platform/platform.ts";
import { NotStarted } from "../../platform/programs.ts";
import { redactError, redactText, secretsOf } from "../model/redaction.ts";
import { type LambdaConnection, timeoutSecondsOf } from "./connection.ts";
import { asServerFailed, ServerFailed, unusable } from "./failure.ts";
import type { ServerFailure } from "./offer.ts";
import { errorText } from "./payload.ts";
import { describeEnding, programKey, programsOf, type ToolPlatform } from "./programs.ts";
import { notLoaded, notStarted } from "./wording.ts";

/** Rejects with a `blocked` failure if the handler was never called, and with a `transient` one if its process died. */
export async function invokeLocally(
  platform: ToolPlatform,
  connection: LambdaConnection,
  event: object | undefined,
  signal: AbortSignal,
): Promise<Invocation> {
  const { localHandler: handler = "", env, cwd } = connection;
  const secrets = secretsOf(connection);
  const outcome = await programsOf(platform)
    .callHandler({ handler, event, seconds: timeoutSecondsOf(connection) }, { env, cwd }, signal)
    .catch((error: unknown) => {
      throw error instanceof NotStarted ? new ServerFailed(unusable(notStarted(error.message))) : error;
    });
  if (!("kind" in outcome)) throw new ServerFailed({ type: "transient", message: describeEnding(outcome, secrets) });
  const { kind, payload } = outcome;
  if (kind === "unloadable") throw new ServerFailed(unusable(redactError(notLoaded(errorText(payload)), secrets)));
  return { failed: kind === "threw", payload: redactText(payload, secrets) };
}

/** Loads the module, so that a broken one stops a run before its model is paid. */
export async function handlerProblem(
  platform: ToolPlatform,
  connection: LambdaConnection,
  signal: AbortSignal,
): Promise<ServerFailure | undefined> {
  try {
    if (programKey(platform, connection)) await invokeLocally(platform, connection, undefined, signal);
    return undefined;
  } catch (error) {
    return error instanceof ServerFailed ? unusable(error.message) : asServerFailed(error).failure;
  }
}
