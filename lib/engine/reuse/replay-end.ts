import type { Storage } from "../../platform/platform.ts";
import type { RunError, RunRecord } from "../../store/runs.ts";
import { summarizeProtocolRun } from "../run/protocol-summary.ts";
import { pageSummariesByTurn } from "../strategy/turns.ts";
import { firstDifference, REPLAY_DIFFERS } from "./difference.ts";
import { openSource } from "./source.ts";

/** Each turn of a strict run has matched. It still differs if it left out one of the source's, or answers otherwise. */
export async function replayEndError(storage: Storage, run: RunRecord): Promise<RunError | undefined> {
  if (!run.reuse?.strict) return undefined;
  const differs = (message: string): RunError => ({ code: REPLAY_DIFFERS, message, node: null });
  const source = await openSource(storage, run.reuse);
  if (!source) return differs(`${run.reuse.run} was deleted before the replay ended`);
  const turns = await pageSummariesByTurn(storage, run.id);
  const replayed = new Set([...turns].map(([turn, [first]]) => first?.origin?.turn ?? turn));
  const missed = (await source.turns()).find((turn) => !replayed.has(turn));
  if (missed !== undefined) return differs(`${missed} ran in ${source.id}, and not in this run`);
  const [was, now] = [await source.answer(), await summarizeProtocolRun(storage, { ...run, status: "completed" })];
  const changed = firstDifference(
    { output: was.output, fields: was.fields },
    { output: now.output, fields: now.fields },
  );
  return changed && differs(`The run ${changed.difference}`);
}
