const CODES: ReadonlySet<unknown> = new Set(["ENOSPC", "EDQUOT", "SQLITE_FULL"]);

export const DISK_FULL = "The disk that holds the data folder is full";

/** Whether a write to a local table, blob or secret failed for want of room. Nothing of such a write is kept. */
export function isDiskFull(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  // LevelDB gives the system's words and no code.
  const says = /No space left on device|Disk quota exceeded/.test(error.message);
  return says || ("code" in error && CODES.has(error.code)) || isDiskFull(error.cause);
}
