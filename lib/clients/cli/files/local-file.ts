import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { buffer } from "node:stream/consumers";
import { FILE_TOO_LARGE, isFile, MAX_FILE_BYTES } from "../../../base/files.ts";
import { refusal } from "../failure.ts";
import { unreadable } from "./text-file.ts";

/** The value of a `file` input, as it was read at one moment. */
export class LocalFile {
  readonly name: string;
  readonly sha256: string;

  constructor(
    readonly path: string,
    readonly content: Buffer,
  ) {
    this.name = basename(path);
    this.sha256 = createHash("sha256").update(content).digest("hex");
  }

  /** Whether a backend's description is of this file. */
  is(stored: unknown): boolean {
    return isFile(stored) && stored.sha256 === this.sha256 && stored.name === this.name;
  }

  toJSON(): string[] {
    return [this.name, this.sha256];
  }
}

/** Reads no more than it takes to see that a file is too large, so a pipe or a device is safe too. */
export async function readLocalFile(path: string): Promise<LocalFile> {
  const content = await buffer(createReadStream(path, { end: MAX_FILE_BYTES })).catch((error: unknown) => {
    throw unreadable(path, error);
  });
  if (content.length > MAX_FILE_BYTES) throw refusal(413, `${path}: ${FILE_TOO_LARGE}`);
  if (content.length === 0) throw refusal(400, `${path}: is empty`);
  return new LocalFile(path, content);
}
