import type { Storage } from "../../platform/platform.ts";
import type { RunError, RunRecord } from "../../store/runs.ts";
import { summarizeProtocolRun } from "../run/protocol-summary.ts";
import { isPlatformFailure } from "../run/stop.ts";
import { pageSummariesByTurn } from "../strategy/turns.ts";
import { firstDifference, REPLAY_DIFFERS } from "./difference.ts";
import { openSource, type Source } from "./source.ts";

/** For a strict run that has stopped with each turn matching. It still differs if it left one out, or ends otherwise. */
export async function replayEndError(storage: Storage, run: RunRecord): Promise<RunError | undefined> {
  if (!run.reuse?.strict || run.error?.code === REPLAY_DIFFERS || isPlatformFailure(run)) return undefined;
  const differs = (message: string): RunError => ({ code: REPLAY_DIFFERS, message, node: null });
  const source = await openSource(storage, run.reuse);
  if (!source) return differs(`${run.reuse.run} was deleted before the replay ended`);
  // A failure may come before turns that ran beside it in the source.
  const missed = run.status === "failed" ? undefined : await missedTurn(storage, run, source);
  if (missed !== undefined) return differs(`${missed} ran in ${source.id}, and not in this run`);
  const [was, now] = [await source.answer(), await summarizeProtocolRun(storage, run)];
  const changed = firstDifference(
    { ending: endingOf(source), output: was.output, fields: was.fields },
    { ending: endingOf(run), output: now.output, fields: now.fields },
  );
  return changed && differs(`The run ${changed.difference}`);
}

async function missedTurn(storage: Storage, run: RunRecord, source: Source): Promise<string | undefined> {
  const turns = [...(await pageSummariesByTurn(storage, run.id))];
  const ran = turns.filter(([, [first]]) => first?.status !== "skipped");
  const replayed = new Set(ran.map(([turn, [first]]) => first?.origin?.turn ?? turn));
  for (const turn of await source.turns()) {
    if (!replayed.has(turn) && (await source.progress.last(turn))?.type !== "skipped") return turn;
  }
  return undefined;
}

/** A replay opens no park, so it completes where its source waits for an operator. */
function endingOf({ status, error }: Pick<RunRecord, "status" | "error">): string {
  if (error) return `${status}, ${error.code}: ${error.message}`;
  return status === "awaiting_operator" ? "completed" : status;
}
