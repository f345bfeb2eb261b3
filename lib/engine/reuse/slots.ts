import { isDeepStrictEqual } from "node:util";
import { headOf, LAST_TRANSFORM, lineageOf, manifestOf } from "../../data/workspace/lineage.ts";
import { readableSlots, type Slot, type Workspace } from "../../data/workspace/workspace.ts";
import type { Dated, Origin } from "../../store/entries.ts";
import {
  changeSlot,
  type Manifest,
  readManifest,
  readSlot,
  type SlotState,
  withApplied,
  writeManifest,
} from "../../store/slots.ts";
import { copyTableFile } from "../../store/table-files.ts";
import { hasNoFiles, type StoredTable, withoutFiles } from "../../store/tables.ts";
import { type Difference, firstDifference } from "./difference.ts";
import type { Source } from "./source.ts";
import type { StagingCall } from "./staging-calls.ts";

// A reused turn runs no SQL. The versions that it accepted are copied, files and all, into the new run's workspace.

export type SlotWork = {
  workspace: Workspace;
  source: Source;
  node: string;
  /** Names this copy in each slot, so that repeating it changes nothing. */
  id: string;
  /** The first entry of the segment that is being taken over, and the segment's calls that changed a slot. */
  opening: Dated;
  calls: StagingCall[];
  /** Whether a later turn could read the files of a version, and those of a transform that was left unaccepted. */
  needsFiles: { versions: boolean; scratch: boolean };
};

type Held<Holder> = { holder: Omit<Holder, "manifest">; manifest: Manifest };
type Scratch = NonNullable<SlotState["scratch"]>;
type Change = { versions: Held<SlotState["versions"][number]>[]; scratch?: Held<Scratch> };

/** Checks that each slot is as the source's turn found it. Nothing is written before `apply`. */
export async function planSlots(
  work: SlotWork,
): Promise<Difference | { versions: Origin["versions"]; apply(): Promise<void> }> {
  const { workspace, source, opening } = work;
  const versions: [string, number][] = [];
  const changes: [Slot, Change][] = [];
  for (const slot of readableSlots(workspace, work.node)) {
    const [was, now] = [await source.slot(slot.key), await readSlot(workspace.storage, workspace.runId, slot.key)];
    // A version that was copied is older than the page that tells of it, so such a page gives the count itself.
    const count =
      opening.origin?.versions?.find(([key]) => key === slot.key)?.[1] ??
      was.versions.filter(({ createdAt }) => createdAt < opening.at).length;
    versions.push([slot.key, count]);
    if (now.applied.some(({ call }) => call === work.id)) continue;
    const change =
      firstDifference(
        await contentOf(workspace, slot, { ...was, versions: was.versions.slice(0, count) }),
        await contentOf(workspace, slot, now),
      ) ?? (await changeOf(work, slot, was, now));
    if (change && "difference" in change) return change;
    if (change) changes.push([slot, change]);
  }
  return {
    versions: versions.length > 0 ? versions : undefined,
    async apply() {
      for (const [slot, change] of changes) await applyChange(work, slot, change);
    },
  };
}

async function contentOf(workspace: Workspace, slot: Slot, state: SlotState): Promise<Record<string, unknown>> {
  const content = new Map<string, unknown>([[`versions of ${slot.key}`, state.versions.map(({ name }) => name)]]);
  for (const version of lineageOf(slot, state)) {
    const { train, test, target } = (await manifestOf(workspace, slot, version)).table;
    content.set(`version ${version.name} of ${slot.key}`, { train: train.sha256, test: test?.sha256, target });
  }
  return Object.fromEntries(content);
}

/** Follows the calls as the tools did. A table that was never accepted is known by the SQL that built it. */
async function changeOf(
  work: SlotWork,
  slot: Slot,
  was: SlotState,
  now: SlotState,
): Promise<Change | Difference | undefined> {
  const { workspace, node, needsFiles } = work;
  const calls = work.calls.filter((call) => call.slot === slot.key);
  if (calls.length === 0) return undefined;
  const unread = was.versions.slice(now.versions.length);
  const versions: Change["versions"] = [];
  let sql = now.scratch?.node === node ? (await readManifest(workspace.storage, now.scratch.manifest)).sql : [];
  for (const call of calls) {
    const holder = call.accepted === undefined ? undefined : unread.shift();
    const manifest = holder && (await readManifest(workspace.storage, holder.manifest));
    if (holder && manifest) versions.push({ holder, manifest });
    if (holder?.name !== call.accepted || (manifest?.sql.length && !isDeepStrictEqual(manifest.sql, sql))) {
      return { difference: `accepted in ${slot.key} a transform of an earlier turn, which this run has not made` };
    }
    sql = call.sql === undefined ? [] : [...(call.builtOn === LAST_TRANSFORM ? sql : []), call.sql];
  }
  const stage = calls.at(-1)?.scratchOfStage;
  const scratch =
    stage === undefined ? undefined : await findScratch(work, slot, now, [unread[0], was.scratch], { stage, sql });
  const lacksFiles =
    (needsFiles.versions && versions.some(({ manifest }) => hasNoFiles(manifest.table))) ||
    (needsFiles.scratch && scratch && hasNoFiles(scratch.manifest.table));
  return lacksFiles
    ? { difference: `wrote to ${slot.key} a table that the source has not kept` }
    : { versions, scratch };
}

/** The source still has the table if it was accepted next, or was the last to be made. Otherwise only its SQL is known. */
async function findScratch(
  { workspace, node }: SlotWork,
  slot: Slot,
  now: SlotState,
  candidates: (Scratch | undefined)[],
  { stage, sql }: { stage: string; sql: string[] },
): Promise<Held<Scratch>> {
  for (const candidate of candidates) {
    if (candidate?.node !== node || candidate.stage !== stage) continue;
    const manifest = await readManifest(workspace.storage, candidate.manifest);
    if (isDeepStrictEqual(manifest.sql, sql)) return { holder: { node, stage, parent: candidate.parent }, manifest };
  }
  const manifest = { table: withoutFiles(slot.pin.table), sql, splitByAgent: false };
  return { holder: { node, stage, parent: headOf(slot, now).id }, manifest };
}

async function applyChange({ workspace, id }: SlotWork, slot: Slot, change: Change): Promise<void> {
  const { storage, runId } = workspace;
  const { train, test } = slot.pin.table;
  const copy = async (file: StoredTable["train"]): Promise<StoredTable["train"]> =>
    [train, test].find((pinned) => pinned?.sha256 === file.sha256) ??
    copyTableFile(storage.blobs, ["run", runId], file);
  async function stored<Holder>({
    holder,
    manifest,
  }: Held<Holder>): Promise<Held<Holder>["holder"] & Pick<Scratch, "manifest">> {
    const { table } = manifest;
    const files = hasNoFiles(table)
      ? {}
      : { train: await copy(table.train), test: table.test && (await copy(table.test)) };
    return { ...holder, manifest: await writeManifest(storage, runId, { ...manifest, table: { ...table, ...files } }) };
  }
  const copies = await Promise.all(change.versions.map((version) => stored(version)));
  const scratch = change.scratch && (await stored(change.scratch));
  await changeSlot(storage, runId, slot.key, async (state) => {
    if (state.applied.some(({ call }) => call === id)) return undefined;
    const createdAt = new Date().toISOString();
    const versions = [...state.versions, ...copies.map((version) => ({ ...version, createdAt }))];
    return withApplied({ ...state, versions, scratch }, { call: id });
  });
}
