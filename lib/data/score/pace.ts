import { pace } from "../../base/pace.ts";
import type { Limits } from "../workspace/engine.ts";
import { ScoreFailure } from "./failure.ts";

/** Like `pace`, but also throws once the signal aborts or the time limit passes. */
export type Pace = () => Promise<void>;

export function paceWithin({ signal, timeoutMs }: Limits): Pace {
  const started = performance.now();
  return async () => {
    await pace();
    signal.throwIfAborted();
    if (performance.now() - started >= timeoutMs) {
      const message = `Scoring was stopped after ${timeoutMs / 1000} s; use fewer features, or raise timeoutSeconds`;
      throw new ScoreFailure("score_timeout", message);
    }
  };
}
