import type { Storage } from "../../platform/platform.ts";
import { uploadFolder, type VersionRecord, type VersionRef, versionFolder } from "../../store/datasets.ts";

/**
 * For a version that has ended, or was deleted and so has no status. Removes the upload, which holds the test half in
 * the clear, and whatever was stored for a version that didn't become ready.
 */
export async function dropLeftovers(
  { blobs }: Storage,
  ref: VersionRef,
  status?: VersionRecord["status"],
): Promise<void> {
  await blobs.deleteFolder(uploadFolder(ref));
  if (status !== "ready") await blobs.deleteFolder(versionFolder(ref));
}
