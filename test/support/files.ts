import { createHash } from "node:crypto";
import { crc32, deflateSync } from "node:zlib";
import { PDFDocument } from "pdf-lib";
import type { Api } from "./api.ts";
import { upload } from "./datasets.ts";

export const hashOf = (content: string | Buffer) => createHash("sha256").update(content).digest("hex");

function chunk(type: string, data: Buffer) {
  const body = Buffer.concat([Buffer.from(type), data]);
  const [length, sum] = [Buffer.alloc(4), Buffer.alloc(4)];
  length.writeUInt32BE(data.length);
  sum.writeUInt32BE(crc32(body));
  return Buffer.concat([length, body, sum]);
}

/** A PNG of one grey pixel. */
export function png(shade = 0) {
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", Buffer.from([0, 0, 0, 1, 0, 0, 0, 1, 8, 0, 0, 0, 0])),
    chunk("IDAT", deflateSync(Buffer.from([0, shade]))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

export async function pdf(pages = 1) {
  const document = await PDFDocument.create({ updateMetadata: false });
  for (let page = 0; page < pages; page++) document.addPage();
  return Buffer.from(await document.save());
}

/** Uploads as any client would, and returns the id. Nothing has checked the file yet. */
export async function sendFile(api: Api, name: string, content: string | Buffer): Promise<string> {
  const created = await api.ok("POST", "/v1/files", { name, bytes: Buffer.byteLength(content) });
  await upload(created.upload, content);
  return created.id;
}

/** One node that is sent the input `doc`. */
export const READER = {
  inputs: { doc: "file" },
  nodes: { a: { system: "a", prompt: "Read it.", attach: ["input.doc"] } },
};
