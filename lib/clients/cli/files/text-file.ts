import { createReadStream } from "node:fs";
import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { codeOf, type Failure, refusal } from "../failure.ts";

const MEGABYTE = 1024 * 1024;
/** The most that the API takes in one request. */
export const MAX_BYTES = 2 * MEGABYTE;

const READ_ERRORS = new Map([
  ["ENOENT", "no such file"],
  ["ENOTDIR", "no such file"],
  ["EISDIR", "is a folder, not a file"],
  ["EACCES", "permission denied"],
]);

/** Reads no more than it takes to see that a file is too large, so a pipe or a device is safe too. */
export function readTextFile(path: string, maxBytes: number = MAX_BYTES): Promise<string> {
  return readText(path, createReadStream(path, { end: maxBytes }), maxBytes);
}

export async function readText(name: string, source: Readable, maxBytes: number = MAX_BYTES): Promise<string> {
  const bytes = await buffer(source).catch((error: unknown) => {
    throw unreadable(name, error);
  });
  if (bytes.length > maxBytes) throw refusal(413, `${name}: is over the limit of ${maxBytes / MEGABYTE} MB`);
  const text = decode(name, bytes);
  if (text.trim() === "") throw refusal(400, `${name}: is empty`);
  return text;
}

export function unreadable(name: string, error: unknown): Failure {
  return refusal(400, `${name}: ${READ_ERRORS.get(codeOf(error) ?? "") ?? String(error)}`);
}

function decode(name: string, bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw refusal(400, `${name}: is not UTF-8 text; save it as UTF-8`);
  }
}
