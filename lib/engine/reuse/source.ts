import type { Storage } from "../../platform/platform.ts";
import { cachedReader, type Folder } from "../../store/body.ts";
import type { Dated } from "../../store/entries.ts";
import { readJournal } from "../../store/journal.ts";
import { getRunRecord, type Reuse, type RunRecord, type ThreadView, threadViewOf } from "../../store/runs.ts";
import { EMPTY_SLOT, readSlot, type SlotState } from "../../store/slots.ts";
import type { Summary } from "../../store/summaries.ts";
import { isConfirmed } from "../park/of-turns.ts";
import { summarizeProtocolRun } from "../run/protocol-summary.ts";
import { readSpec, type Spec } from "../run/spec.ts";
import { type Progress, progressOf } from "../strategy/progress.ts";
import { pageSummariesByTurn } from "../strategy/turns.ts";
import { type RunExport, runExportSchema } from "./export-format.ts";

/** The run that another reuses, read from its journals or from an export. */
export type Source = Spec &
  Pick<RunRecord, "id" | "status" | "error"> & {
    history: ThreadView | undefined;
    /** Where its files are. An export holds none. */
    folder?: Folder;
    progress: Progress;
    journal(turn: string): Promise<Dated[]>;
    /** The names of the turns that began, in order of name. */
    turns(): Promise<string[]>;
    /** Whether the turn, which ends so, parked and has been confirmed. */
    isConfirmed(turn: string, last: Dated | undefined): Promise<boolean>;
    slot(key: string): Promise<SlotState>;
    answer(): Promise<Pick<Summary, "output" | "fields">>;
  };

const readExport = cachedReader(runExportSchema.transform(exportedSource));

/** Undefined once a stored source is deleted, or is being. */
export async function openSource(storage: Storage, reuse: Reuse): Promise<Source | undefined> {
  if (reuse.export) return readExport(storage, reuse.export);
  const run = await getRunRecord(storage, reuse.run);
  return run?.createdAt === reuse.createdAt && !run.deleting ? storedSource(storage, run) : undefined;
}

export async function storedSource(storage: Storage, run: RunRecord): Promise<Source> {
  return {
    ...(await readSpec(storage, run.spec)),
    id: run.id,
    status: run.status,
    error: run.error,
    history: threadViewOf(run),
    folder: ["run", run.id],
    progress: progressOf(storage, run),
    journal: (turn) => readJournal(storage, run.id, turn),
    turns: async () => [...(await pageSummariesByTurn(storage, run.id)).keys()],
    isConfirmed: (turn, last) => isConfirmed(storage, run, turn, last),
    slot: (key) => readSlot(storage, run.id, key),
    answer: () => summarizeProtocolRun(storage, run),
  };
}

export function exportedSource({ run, spec, turns, conversations, slots }: RunExport): Source {
  const journals = new Map(turns.map(({ turn, entries }) => [turn, entries]));
  const confirmed = new Set(turns.flatMap(({ turn, isConfirmed }) => (isConfirmed ? turn : [])));
  const names = [...journals.keys()].sort();
  return {
    ...spec,
    id: run.id,
    status: run.status,
    error: run.error,
    history: run.history,
    progress: {
      first: async (turn) => journals.get(turn)?.[0],
      last: async (turn) => journals.get(turn)?.at(-1),
      async highest(start) {
        const turn = names.findLast((name) => name.startsWith(start));
        return turn === undefined ? undefined : Number.parseInt(turn.slice(start.length), 10);
      },
      conversation: async (prefix) => conversations.find((each) => each.prefix === prefix)?.messages ?? [],
    },
    journal: async (turn) => journals.get(turn) ?? [],
    turns: async () => names,
    isConfirmed: async (turn) => confirmed.has(turn),
    slot: async (key) => slots.find((slot) => slot.key === key)?.state ?? EMPTY_SLOT,
    answer: async () => run,
  };
}
