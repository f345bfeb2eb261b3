import { createHash, randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { sendRequest } from "../../../base/http/client.ts";
import { refusal } from "../failure.ts";
import { TRANSFER_IDLE_MS, transferFailure } from "./transfer-failure.ts";

/** Streams a signed URL to a file, atomically. If a hash is given, the content must match it. */
export async function download(url: string, file: string, sha256?: string): Promise<void> {
  const partial = `${file}.${randomUUID()}.part`;
  const hash = createHash("sha256");
  async function* hashed(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      hash.update(chunk);
      yield chunk;
    }
  }

  try {
    const { body, status } = await sendRequest(new URL(url), { idleMs: TRANSFER_IDLE_MS });
    if (status !== 200) {
      body.destroy();
      throw refusal(502, `${file}: the download was refused with HTTP ${status}`);
    }
    await pipeline(hashed(body), createWriteStream(partial));
    if (sha256 !== undefined && hash.digest("hex") !== sha256) {
      throw refusal(502, `${file}: the download does not match its SHA-256; try again`);
    }
    await rename(partial, file);
  } catch (error) {
    throw transferFailure(`${file}: the download failed`, error);
  } finally {
    await rm(partial, { force: true });
  }
}
