import type { Platform, Storage } from "../../platform/platform.ts";
import { type ExperimentRecord, getExperimentOrRemains } from "../../store/experiments.ts";
import { deleteSnapshot, readSnapshot, type Snapshot, writeSnapshot } from "../../store/snapshots.ts";
import { changeUpkeep, getUpkeep, type UpkeepRecord } from "../../store/upkeep.ts";
import type { Means } from "./measure.ts";
import { refresh, reopen } from "./refresh.ts";
import { inOrder } from "./rows.ts";
import type { UpkeepEvent } from "./upkeep.ts";

/** The most work that a crash can lose. */
const SAVE_EVERY_MS = 30_000;
const WATCH_EVERY_MS = 2000;

/**
 * Works until every request is answered or the signal aborts. The next request carries on from what was saved.
 * True if all that is left is to delete the experiment.
 */
export async function doUpkeep(platform: Platform, event: UpkeepEvent, means: Means): Promise<boolean> {
  const name = event.experiment;
  while (!means.signal.aborted) {
    const upkeep = await getUpkeep(platform, name);
    if (upkeep?.id !== event.id || upkeep.epoch !== event.epoch) return false;
    const experiment = await getExperimentOrRemains(platform, name);
    if (!experiment) return true;
    if (experiment.deletedAt) {
      // The upkeep record goes last, and a crash may leave it for a new experiment of this name to find.
      await changeUpkeep(platform, name, (now) => (now?.snapshot ? { ...now, snapshot: undefined } : undefined));
      return true;
    }
    await untilEdited(platform, experiment, means.signal, (signal) =>
      refreshAndSave(platform, experiment, upkeep, { ...means, signal }),
    );
  }
  return false;
}

/** Aborts the work once the experiment is edited or deleted, since its metrics may no longer be wanted. */
async function untilEdited(
  platform: Platform,
  { name, updatedAt }: ExperimentRecord,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  const watch = async (): Promise<void> => {
    const now = await getExperimentOrRemains(platform, name);
    if (now?.updatedAt !== updatedAt || now.deletedAt) stop();
  };
  const timer = setInterval(() => watch().catch(stop), WATCH_EVERY_MS);
  outer.addEventListener("abort", stop);
  if (outer.aborted) stop();
  try {
    await work(stopping.signal);
  } finally {
    clearInterval(timer);
    outer.removeEventListener("abort", stop);
  }
}

async function refreshAndSave(
  storage: Storage,
  experiment: ExperimentRecord,
  upkeep: UpkeepRecord,
  means: Means,
): Promise<void> {
  const snapshot = await reopen(storage, experiment, await readSnapshot(storage, upkeep.snapshot));
  let savedAt = Date.now();
  for await (const { isWorthSaving } of refresh(storage, experiment, snapshot, means)) {
    if (means.signal.aborted) break;
    if (!isWorthSaving && Date.now() - savedAt < SAVE_EVERY_MS) continue;
    await save(storage, experiment.name, snapshot, upkeep, false);
    savedAt = Date.now();
  }
  await save(storage, experiment.name, snapshot, upkeep, !means.signal.aborted);
}

/** Any snapshot agrees with its own mark, so of two deliveries of the task, either may write last. */
async function save(
  storage: Storage,
  name: string,
  snapshot: Snapshot,
  began: UpkeepRecord,
  isDone: boolean,
): Promise<void> {
  const key = await writeSnapshot(storage, name, { ...snapshot, rows: inOrder(snapshot.rows) });
  let unused: string | undefined = key;
  await changeUpkeep(storage, name, (now) => {
    if (now?.snapshot === key) return undefined;
    unused = key;
    if (now?.id !== began.id || now.epoch !== began.epoch) return undefined;
    unused = now.snapshot;
    const answered = isDone ? began.asked : began.answered;
    // With nothing more to answer this execution ends, so the next request must name another.
    return { ...now, snapshot: key, answered, epoch: now.epoch + Number(isDone && answered === now.asked) };
  });
  if (unused !== undefined) await deleteSnapshot(storage, unused);
}
