import { mkdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { clip } from "../../base/phrases.ts";
import { withScratch } from "../../base/scratch.ts";
import type { Storage } from "../../platform/platform.ts";
import { SMALL_INLINE_BYTES, writeBody } from "../../store/body.ts";
import type { Contents } from "../../store/dataset-versions.ts";
import {
  changeVersionRecord,
  deleteLeftovers,
  uploadKey,
  type VersionRecord,
  type VersionRef,
  versionFolder,
} from "../../store/datasets.ts";
import { DataError } from "../duckdb/files.ts";
import { readTable } from "../duckdb/read/index.ts";
import { matchDictionary } from "./dictionary.ts";
import { storeTable } from "./files.ts";
import { requestOf } from "./request.ts";

type Outcome = Pick<VersionRecord, "status" | "contents" | "error">;

/** Attempts are counted before they start, because running out of memory or time kills the reader silently. */
const MAX_READS = 3;
const MAX_ERROR_LENGTH = 4000;

/** Turns an upload into a table. It may run twice, even at once: the first recorded outcome wins. */
export async function ingest(storage: Storage, ref: VersionRef): Promise<void> {
  const whileReading = (edit: (current: VersionRecord) => Partial<VersionRecord>): Promise<VersionRecord | undefined> =>
    changeVersionRecord(storage, ref, (current) =>
      current.status === "reading" ? { ...current, ...edit(current) } : undefined,
    );

  let record = await whileReading(({ reads }) => ({ reads: reads + 1 }));
  if (record?.status === "reading") {
    const outcome = await outcomeOf(storage, record);
    record = await whileReading(() => outcome);
  }
  await deleteLeftovers(storage, ref, record?.status);
}

async function outcomeOf(storage: Storage, record: VersionRecord): Promise<Outcome> {
  if (record.reads > MAX_READS) {
    const error = `Reading broke off ${MAX_READS} times, perhaps for want of memory or time. Consort's log has the cause.`;
    return { status: "failed", error };
  }
  try {
    const contents = await withScratch(tmpdir(), (dir) => read(storage, record, dir));
    const body = await writeBody(storage.blobs, versionFolder(record), contents, SMALL_INLINE_BYTES);
    return { status: "ready", contents: body };
  } catch (error) {
    if (error instanceof DataError) return { status: "failed", error: clip(error.message, MAX_ERROR_LENGTH) };
    throw error;
  }
}

async function read(storage: Storage, record: VersionRecord, dir: string): Promise<Contents> {
  const {
    name: _,
    file,
    testFile,
    target,
    idColumn,
    dictionary = {},
    split,
    ...options
  } = await requestOf(storage, record);

  async function fetchUpload(part: "file" | "testFile", fileName: string): Promise<string> {
    const path = join(dir, part);
    if (await storage.blobs.getFile(uploadKey(record, part), path)) return path;
    throw new DataError(`${fileName} was not uploaded. Send each file to its URL before completing the version.`);
  }

  const outDir = join(dir, "table");
  await mkdir(outDir);
  const result = await readTable({
    file: await fetchUpload("file", file.name),
    testFile: testFile && (await fetchUpload("testFile", testFile.name)),
    fileName: file.name,
    options,
    roles: { target, idColumn },
    split,
    outDir,
  });
  const matched = matchDictionary(dictionary, result.table.columns);
  return {
    table: await storeTable(storage.blobs, versionFolder(record), result.table),
    dictionary: matched.dictionary,
    choices: { ...result.choices, notes: [...result.choices.notes, ...matched.notes] },
    split: result.split,
  };
}
