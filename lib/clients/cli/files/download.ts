import { createHash, randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { rename, rm, stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { sendRequest } from "../../../base/http/client.ts";
import { EXIT, Failure, refusal } from "../failure.ts";
import { withSignals } from "../signals.ts";
import { TRANSFER_IDLE_MS, transferFailure } from "./transfer-failure.ts";

/** Streams a signed URL to a file, atomically. If a hash is given, the content must match it. */
export async function download(url: string, file: string, sha256?: string): Promise<void> {
  // The rename would replace a device, such as /dev/stdout, with a file.
  const existing = await stat(file).catch(() => undefined);
  if (existing && !existing.isFile()) throw refusal(400, `${file}: is a folder, a pipe or a device; name a file`);
  await withSignals(["SIGINT", "SIGTERM"], (stop) => save(url, file, sha256, stop));
}

async function save(url: string, file: string, sha256: string | undefined, signal: AbortSignal): Promise<void> {
  const partial = `${file}.${randomUUID()}.part`;
  const hash = createHash("sha256");
  async function* hashed(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      hash.update(chunk);
      yield chunk;
    }
  }

  try {
    const { body, status } = await sendRequest(new URL(url), { idleMs: TRANSFER_IDLE_MS, signal });
    if (status !== 200) {
      body.destroy();
      throw refusal(502, `${file}: the download was refused with HTTP ${status}`);
    }
    await pipeline(hashed(body), createWriteStream(partial), { signal });
    if (sha256 !== undefined && hash.digest("hex") !== sha256) {
      throw refusal(502, `${file}: the download does not match its SHA-256; try again`);
    }
    await rename(partial, file);
  } catch (error) {
    if (signal.aborted) throw new Failure(refusal(400, `${file}: the download was stopped`).problem, EXIT.interrupted);
    throw transferFailure(`${file}: the download failed`, error);
  } finally {
    await rm(partial, { force: true });
  }
}
