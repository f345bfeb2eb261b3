import { randomBytes } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { Refusal } from "../../base/refusal.ts";
import type { Storage, Upload } from "../../platform/platform.ts";
import { SMALL_INLINE_BYTES, writeBody } from "../../store/body.ts";
import { addVersionRecord, ensureDatasetRecord, uploadKey, type VersionRecord } from "../../store/datasets.ts";
import { sha256 } from "../../store/hash.ts";
import { type Actor, FORMAT } from "../../store/record.ts";
import { type NewDataset, requestOf } from "./request.ts";

const MB = 1024 * 1024;
const MAX_DATASET_MB = 500;

export type Uploads = { file?: Upload; testFile?: Upload };

/** Adds a version that awaits its upload. Requests with the same idempotency key add only one. */
export async function addVersion(
  storage: Storage,
  request: NewDataset,
  actor: Actor,
  idempotencyKey?: string,
): Promise<VersionRecord> {
  const { name, file, testFile } = request;
  const megabytes = Math.ceil((file.bytes + (testFile?.bytes ?? 0)) / MB);
  if (megabytes > MAX_DATASET_MB) {
    const advice = "the same table is usually several times smaller as Parquet";
    throw new Refusal(
      "too_large",
      `This dataset is ${megabytes} MB, over the limit of ${MAX_DATASET_MB} MB; ${advice}`,
    );
  }
  if ((await ensureDatasetRecord(storage, name)).deletedAt) {
    throw new Refusal("conflict", `The dataset "${name}" is being deleted; wait, or delete it again to finish that`);
  }

  const id = randomBytes(12).toString("hex");
  const record = await addVersionRecord(storage, {
    format: FORMAT,
    name,
    id,
    request: await writeBody(storage.blobs, ["dataset", name], request, SMALL_INLINE_BYTES),
    keyHash: idempotencyKey === undefined ? undefined : sha256(`${actor.id} ${idempotencyKey}`),
    status: "uploading",
    epoch: 1,
    reads: 0,
    createdAt: new Date().toISOString(),
    createdBy: actor,
  });
  if (record.id !== id && !isDeepStrictEqual(await requestOf(storage, record), request)) {
    throw new Refusal("conflict", `This Idempotency-Key already added version ${record.version}, with another body`);
  }
  return record;
}

export async function uploadsOf({ blobs }: Storage, record: VersionRecord, request: NewDataset): Promise<Uploads> {
  if (record.status !== "uploading") return {};
  return {
    file: await blobs.uploadUrl(uploadKey(record, "file"), request.file.bytes),
    testFile: request.testFile && (await blobs.uploadUrl(uploadKey(record, "testFile"), request.testFile.bytes)),
  };
}
