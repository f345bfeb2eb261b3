import { TIMEOUT_SECONDS } from "../../platform/functions.ts";
import type { Platform, Storage } from "../../platform/platform.ts";
import { reconcileEach } from "../../platform/reconcile.ts";
import {
  changeVersionRecord,
  type DatasetRecord,
  deleteDatasetRecords,
  dropLeftovers,
  listDatasetsBeingDeleted,
  listUnsweptVersions,
  listVersionsBeingRead,
  type VersionRecord,
} from "../../store/datasets.ts";
import { carryOnReading } from "./execution.ts";

/** Time enough for the slowest upload. An upload URL works even after its version has ended, but not for this long. */
const UPLOAD_WINDOW_MS = 24 * 60 * 60 * 1000;

/** Finishes whatever a crash or a client left half done. Each job is idempotent. */
export function reconcileDatasets(platform: Platform, hasTime: () => boolean): Promise<void> {
  return reconcileEach(platform, "dataset", jobsDue(platform), hasTime, ({ job }) => job());
}

async function* jobsDue(platform: Platform): AsyncGenerator<{ name: string; job: () => Promise<void> }> {
  for await (const record of listVersionsBeingRead(platform)) {
    yield { name: record.name, job: () => carryOnReading(platform, record) };
  }
  for await (const dataset of listDatasetsBeingDeleted(platform)) {
    yield { name: dataset.name, job: () => finishDeletion(platform, dataset) };
  }
  for await (const record of pastUploadWindow(platform)) {
    yield { name: record.name, job: () => sweep(platform, record) };
  }
}

/** Waits until the request that began it is over. Alongside that, it could take a new dataset of the same name. */
async function finishDeletion(storage: Storage, { name, deletedAt }: DatasetRecord): Promise<void> {
  if (deletedAt && ageOf(deletedAt) > TIMEOUT_SECONDS.api * 1000) await deleteDatasetRecords(storage, name);
}

async function* pastUploadWindow(storage: Storage): AsyncGenerator<VersionRecord> {
  for await (const record of listUnsweptVersions(storage)) {
    if (ageOf(record.createdAt) < UPLOAD_WINDOW_MS) return;
    yield record;
  }
}

async function sweep(storage: Storage, ref: VersionRecord): Promise<void> {
  const error = "The upload was not completed within a day. Add the file again.";
  const record = await changeVersionRecord(storage, ref, (now) =>
    now.status === "uploading" ? { ...now, status: "failed", error } : undefined,
  );
  if (record?.status === "reading") return;
  await dropLeftovers(storage, ref, record?.status);
  await changeVersionRecord(storage, ref, (now) => ({ ...now, swept: true }));
}

function ageOf(time: string): number {
  return Date.now() - Date.parse(time);
}
