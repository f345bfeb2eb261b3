import type { IncomingMessage, ServerResponse } from "node:http";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { finished, pipeline } from "node:stream/promises";
import { diskFullReply, problemReply } from "../../../functions/api/problem.ts";
import { attachment } from "../../platform/attachment.ts";
import { isDiskFull } from "../../platform/disk-full.ts";
import { openIfPresent, streamPrivate } from "../../platform/local/files.ts";
import { SIGNED_PATH, type UrlSigner } from "../../platform/local/signed-urls.ts";
import type { Log } from "../../platform/platform.ts";
import { type Bypass, send } from "./gateway.ts";

/** Stands where S3 does on AWS: it answers signed URLs, which need no API key and have no 2 MB limit. */
export function blobTransfers(root: string, signer: UrlSigner, log: Log): Bypass {
  async function transfer(path: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const grant = signer.verify(path);
    if (!grant || grant.method !== request.method) {
      return send(response, problemReply(403, `This URL has expired, or was not signed for a ${request.method}`));
    }
    const file = join(root, grant.key);
    if (grant.method === "GET") return serve(file, grant.fileName, response);

    // Node holds a body to its Content-Length, and fails the stream of one that falls short.
    if (request.headers["content-length"] !== String(grant.bytes)) {
      return send(response, problemReply(403, `This URL was signed for a Content-Length of ${grant.bytes}`));
    }
    // Given the request itself, a failed write would destroy it, and with it the way to say why.
    const body = request.pipe(new PassThrough().on("error", () => {}));
    request.on("error", (error) => body.destroy(error));
    try {
      await streamPrivate(file, body);
    } catch (error) {
      // A client that went away is nobody's fault.
      if (error instanceof Error && "syscall" in error) log.error("An upload failed", { error: error.message });
      if (!isDiskFull(error)) throw error;
      await finished(request.unpipe(body).resume());
      return send(response, diskFullReply());
    }
    response.end();
  }

  return (request, response) =>
    request.url?.startsWith(SIGNED_PATH) ? transfer(request.url, request, response) : undefined;
}

async function serve(path: string, fileName: string, response: ServerResponse): Promise<void> {
  const file = await openIfPresent(path);
  if (!file) return send(response, problemReply(404, "The object that this URL was signed for has been deleted"));
  try {
    response.writeHead(200, {
      "content-type": "application/octet-stream",
      "content-length": (await file.stat()).size,
      "content-disposition": attachment(fileName),
      "x-content-type-options": "nosniff",
    });
    await pipeline(file.createReadStream(), response);
  } finally {
    await file.close();
  }
}
