import { isDeepStrictEqual } from "node:util";
import { headOf, LAST_TRANSFORM } from "../../data/workspace/lineage.ts";
import type { Slot, Workspace } from "../../data/workspace/workspace.ts";
import { stagePlan } from "../../protocol/stages.ts";
import type { Dated } from "../../store/entries.ts";
import { type Manifest, readManifest, type SlotState } from "../../store/slots.ts";
import { hasNoFiles, withoutFiles } from "../../store/tables.ts";
import type { Difference } from "./difference.ts";
import type { Source } from "./source.ts";
import type { StagingCall } from "./staging-calls.ts";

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

export type Held<Holder> = { holder: Omit<Holder, "manifest">; manifest: Manifest };
export type Scratch = NonNullable<SlotState["scratch"]>;
export type Change = { versions: Held<SlotState["versions"][number]>[]; scratch?: Held<Scratch> };

/** A transform that awaits acceptance, known by the SQL that built it. */
type Pending = { stage: string; sql: string[] };

/** Follows the calls as the tools would take them here, where an earlier turn may have left another transform. */
export async function changeOf(
  work: SlotWork,
  slot: Slot,
  was: SlotState,
  now: SlotState,
): Promise<Change | Difference | undefined> {
  const { workspace, node, needsFiles } = work;
  const { storage } = workspace;
  const calls = work.calls.filter((call) => call.slot === slot.key);
  const differs = { difference: `found in ${slot.key} another transform of an earlier turn than this run has` };
  const unread = was.versions.slice(now.versions.length);
  const versions: Change["versions"] = [];
  const left = calls.length > 0 && now.scratch?.node === node ? now.scratch : undefined;
  let pending: Pending | undefined = left && {
    stage: left.stage,
    sql: (await readManifest(storage, left.manifest)).sql,
  };
  for (const { scratchOfStage, builtOn, sql = "", accepted, alreadyAccepted } of calls) {
    const stage = stagePlan(workspace.protocol).find(
      ({ id, name }) => id === scratchOfStage || name === (accepted ?? alreadyAccepted),
    );
    const before = stage && pending?.stage === stage.id ? pending.sql : [];
    if (builtOn !== undefined && stage) {
      const isContinued = before.length > 0 && !stage.fixedInput;
      if (isContinued !== (builtOn === LAST_TRANSFORM)) return differs;
      pending = { stage: stage.id, sql: [...(isContinued ? before : []), sql] };
    } else if (alreadyAccepted !== undefined) {
      if (before.length > 0) return differs;
    } else pending = undefined;
    if (accepted === undefined) continue;
    const holder = unread.shift();
    const manifest = holder && (await readManifest(storage, holder.manifest));
    if (holder?.name !== accepted || !manifest || !isDeepStrictEqual(manifest.sql, before)) return differs;
    versions.push({ holder, manifest });
  }
  if (calls.every(({ alreadyAccepted }) => alreadyAccepted !== undefined)) return undefined;
  const scratch = pending && (await findScratch(work, slot, now, [unread[0], was.scratch], pending));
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
  { stage, sql }: Pending,
): Promise<Held<Scratch>> {
  for (const candidate of candidates) {
    if (candidate?.node !== node || candidate.stage !== stage) continue;
    const manifest = await readManifest(workspace.storage, candidate.manifest);
    if (isDeepStrictEqual(manifest.sql, sql)) return { holder: { node, stage, parent: candidate.parent }, manifest };
  }
  const manifest = { table: withoutFiles(slot.pin.table), sql, splitByAgent: false };
  return { holder: { node, stage, parent: headOf(slot, now).id }, manifest };
}
