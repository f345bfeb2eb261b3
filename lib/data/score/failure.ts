import type { ScriptErrorCode } from "../workspace/engine.ts";

export type FailureCode = "not_scorable" | "bad_predictions" | "score_timeout" | ScriptErrorCode;

/** Why scoring failed, for the protocol's author. The message never quotes a test label. */
export class ScoreFailure extends Error {
  constructor(
    readonly code: FailureCode,
    message: string,
  ) {
    super(message);
  }
}
