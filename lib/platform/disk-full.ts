/** SQLite reports a spent quota, and no room for its shared memory, as errors of I/O. */
const CODES = /^(ENOSPC|EDQUOT|SQLITE_FULL|SQLITE_IOERR(_WRITE|_SHMSIZE|_FSYNC)?)$/;

export const DISK_FULL = "The disk that holds the data folder is full, or takes no writes";

/** Whether a write to a local table, blob or secret failed for want of room. Nothing of such a write is kept. */
export function isDiskFull(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  // LevelDB gives the system's words and no code.
  const says = /No space left on device|Disk quota exceeded/.test(error.message);
  return says || ("code" in error && CODES.test(String(error.code))) || isDiskFull(error.cause);
}
