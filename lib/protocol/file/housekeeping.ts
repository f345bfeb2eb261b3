import type { Platform, Storage } from "../../platform/platform.ts";
import { reconcileEach } from "../../platform/reconcile.ts";
import { deleteUploadRecord, listUploadRecords, type UploadRecord } from "../../store/files.ts";

/** A request that found a file still usable has time to copy it. */
const GRACE_MS = 10 * 60 * 1000;

export function reconcileFiles(platform: Platform, hasTime: () => boolean): Promise<void> {
  return reconcileEach(platform, "file", expired(platform), hasTime, ({ id }) => deleteUploadRecord(platform, id));
}

async function* expired(storage: Storage): AsyncGenerator<UploadRecord> {
  for await (const record of listUploadRecords(storage)) {
    if (Date.now() < Date.parse(record.expiresAt) + GRACE_MS) return;
    yield record;
  }
}
