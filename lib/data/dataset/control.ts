import { Refusal } from "../../base/refusal.ts";
import type { Platform, Storage } from "../../platform/platform.ts";
import { awaitStop } from "../../platform/polling.ts";
import { contentsOf, noSuchDataset, requireVersion } from "../../store/dataset-versions.ts";
import {
  changeVersionRecord,
  deleteDatasetRecords,
  markDatasetDeleted,
  type VersionRecord,
} from "../../store/datasets.ts";
import { ensureIngest } from "./execution.ts";

/** Starts reading an uploaded version. Idempotent: a repeat only ensures that an execution is running. */
export async function completeVersion(platform: Platform, name: string, version: number): Promise<VersionRecord> {
  const record = await changeVersionRecord(platform, await requireVersion(platform, name, version), (current) =>
    current.status === "uploading" ? { ...current, status: "reading" } : undefined,
  );
  if (!record) throw noSuchDataset(name);
  if (record.status === "reading") {
    // The status is saved, so if this start fails, housekeeping will start the execution later.
    await ensureIngest(platform, record).catch((error: unknown) =>
      platform.log.error("A dataset's reading could not be started yet", { dataset: name, error: String(error) }),
    );
  }
  return record;
}

export function awaitVersion(
  platform: Platform,
  name: string,
  version: number,
  seconds: number,
): Promise<VersionRecord> {
  const isPending = ({ status }: VersionRecord): boolean => status !== "ready" && status !== "failed";
  return awaitStop(platform, seconds, () => requireVersion(platform, name, version), isPending);
}

export async function downloadOfHalf(
  storage: Storage,
  name: string,
  version: number,
  half: "train" | "test",
): Promise<{ url: string; sha256: string }> {
  const record = await requireVersion(storage, name, version);
  const contents = await contentsOf(storage, record);
  const label = `Version ${version} of "${name}"`;
  if (!contents) throw new Refusal("conflict", `${label} has no table: its status is ${record.status}`);
  const file = contents.table[half];
  if (!file) throw new Refusal("not_found", `${label} is not split: all its rows are in the train half`);
  return {
    url: await storage.blobs.downloadUrl(file.blob, `${name}-v${version}-${half}.parquet`),
    sha256: file.sha256,
  };
}

/** Marks the dataset as deleted first, so that nobody can see or pin a partly deleted one. */
export async function deleteDataset(storage: Storage, name: string): Promise<void> {
  if (!(await markDatasetDeleted(storage, name))) throw noSuchDataset(name);
  await deleteDatasetRecords(storage, name);
}
