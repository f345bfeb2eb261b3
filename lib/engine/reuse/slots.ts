import { lineageOf, manifestOf } from "../../data/workspace/lineage.ts";
import { readableSlots, type Slot, type Workspace } from "../../data/workspace/workspace.ts";
import type { Origin } from "../../store/entries.ts";
import { changeSlot, readSlot, type SlotState, withApplied, writeManifest } from "../../store/slots.ts";
import { copyTableFile } from "../../store/table-files.ts";
import { hasNoFiles, type StoredTable } from "../../store/tables.ts";
import { type Difference, firstDifference } from "./difference.ts";
import { type Change, changeOf, type Held, type Scratch, type SlotWork } from "./slot-change.ts";

// A reused turn runs no SQL. The versions that it accepted are copied, files and all, into the new run's workspace.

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
