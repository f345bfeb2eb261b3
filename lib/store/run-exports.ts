import { randomBytes } from "node:crypto";
import type { Storage, Upload } from "../platform/platform.ts";
import { sha256 } from "./hash.ts";
import { EXPORT_UPLOADS, FOLDERS } from "./layout.ts";
import { getRunRecord } from "./runs.ts";

export const UPLOAD_ID = /^upl_[0-9a-f]{32}$/;

/** Stores a run's export in its folder, and returns a URL for it. Undefined if the run has been deleted meanwhile. */
export async function putExport(storage: Storage, runId: string, text: string): Promise<string | undefined> {
  const key = `${FOLDERS.run(runId)}/${sha256(text)}.json`;
  await storage.blobs.put(key, Buffer.from(text));
  const run = await getRunRecord(storage, runId);
  if (run && !run.deleting) return storage.blobs.downloadUrl(key, `${runId}.json`);
  await storage.blobs.delete(key);
  return undefined;
}

function uploadKey(id: string): string {
  return `${EXPORT_UPLOADS}/${id}`;
}

export async function beginUpload({ blobs }: Storage, bytes: number): Promise<{ id: string; upload: Upload }> {
  const id = `upl_${randomBytes(16).toString("hex")}`;
  return { id, upload: await blobs.uploadUrl(uploadKey(id), bytes) };
}

export function readUpload({ blobs }: Storage, id: string): Promise<Uint8Array | undefined> {
  return blobs.get(uploadKey(id));
}

export function deleteUpload({ blobs }: Storage, id: string): Promise<void> {
  return blobs.delete(uploadKey(id));
}
