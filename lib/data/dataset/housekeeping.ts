import { TIMEOUT_SECONDS } from "../../platform/functions.ts";
import type { Platform, Storage } from "../../platform/platform.ts";
import { reconcileEach } from "../../platform/reconcile.ts";
import {
  changeVersionRecord,
  type DatasetRecord,
  deleteDatasetRecords,
  deleteLeftovers,
  listDatasetsBeingDeleted,
  listUnsweptVersions,
  listVersionsBeingRead,
  type VersionRecord,
} from "../../store/datasets.ts";
import { ensureIngest } from "./execution.ts";

/** Long enough for the slowest upload, and longer than an upload URL stays valid. */
const UPLOAD_WINDOW_MS = 24 * 60 * 60 * 1000;

/** Finishes whatever a crash or a client left half done. Each task is idempotent. */
export function reconcileDatasets(platform: Platform, hasTime: () => boolean): Promise<void> {
  return reconcileEach(platform, "dataset", tasksDue(platform), hasTime, ({ task }) => task());
}

async function* tasksDue(platform: Platform): AsyncGenerator<{ name: string; task: () => Promise<void> }> {
  for await (const record of listVersionsBeingRead(platform)) {
    yield { name: record.name, task: () => ensureIngest(platform, record) };
  }
  for await (const dataset of listDatasetsBeingDeleted(platform)) {
    yield { name: dataset.name, task: () => finishDeletion(platform, dataset) };
  }
  for await (const record of pastUploadWindow(platform)) {
    yield { name: record.name, task: () => cleanUp(platform, record) };
  }
}

/** Waits until the deleting request has ended. Racing it could delete a new dataset of the same name. */
async function finishDeletion(storage: Storage, { name, deletedAt }: DatasetRecord): Promise<void> {
  if (deletedAt && ageOf(deletedAt) > TIMEOUT_SECONDS.api * 1000) await deleteDatasetRecords(storage, name);
}

async function* pastUploadWindow(storage: Storage): AsyncGenerator<VersionRecord> {
  for await (const record of listUnsweptVersions(storage)) {
    if (ageOf(record.createdAt) < UPLOAD_WINDOW_MS) return;
    yield record;
  }
}

async function cleanUp(storage: Storage, ref: VersionRecord): Promise<void> {
  const error = "The upload was not completed within a day. Add the file again.";
  const record = await changeVersionRecord(storage, ref, (current) =>
    current.status === "uploading" ? { ...current, status: "failed", error } : undefined,
  );
  if (record?.status === "reading") return;
  await deleteLeftovers(storage, ref, record?.status);
  await changeVersionRecord(storage, ref, (current) => ({ ...current, swept: true }));
}

function ageOf(time: string): number {
  return Date.now() - Date.parse(time);
}
