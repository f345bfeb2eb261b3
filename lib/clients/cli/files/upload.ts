import { constants, createReadStream } from "node:fs";
import { access, stat } from "node:fs/promises";
import { basename } from "node:path";
import { Readable } from "node:stream";
import { sendRequest } from "../../../base/http/client.ts";
import type { Schemas } from "../../client/index.ts";
import { refusal } from "../failure.ts";
import { unreadable } from "./text-file.ts";
import { TRANSFER_IDLE_MS, transferFailure } from "./transfer-failure.ts";

/** A URL is signed for an exact size, so a pipe won't do. */
export async function describeFile(path: string): Promise<Schemas["DatasetFile"]> {
  const stats = await access(path, constants.R_OK)
    .then(() => stat(path))
    .catch((error: unknown) => Promise.reject(unreadable(path, error)));
  if (stats.isDirectory()) throw refusal(400, `${path}: is a folder, not a file`);
  if (!stats.isFile()) throw refusal(400, `${path}: is a pipe or a device; save it to a file first`);
  if (stats.size === 0) throw refusal(400, `${path}: is empty`);
  return { name: basename(path), bytes: stats.size };
}

/** Streams a file, or the `content` already read from it, to a signed URL, and tells `onSent` the total so far. */
export async function upload(
  path: string,
  to: Schemas["Upload"],
  onSent: (bytes: number) => void,
  content?: Buffer,
): Promise<void> {
  async function* counted(): AsyncGenerator<Buffer> {
    let sent = 0;
    for await (const chunk of content ? [content] : createReadStream(path)) {
      yield chunk;
      sent += chunk.length;
      onSent(sent);
    }
  }

  try {
    const body = Readable.from(counted(), { objectMode: false });
    const reply = await sendRequest(new URL(to.url), {
      method: "PUT",
      headers: to.headers,
      body,
      idleMs: TRANSFER_IDLE_MS,
    });
    reply.body.destroy();
    if (reply.status !== 200) throw refusal(502, `${path}: the upload was refused with HTTP ${reply.status}`);
  } catch (error) {
    throw transferFailure(`${path}: the upload failed`, error);
  }
}
