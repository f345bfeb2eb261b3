import { createHash } from "node:crypto";
import { z } from "zod";
import type { Block, Conversation, FakeFile } from "./types.ts";

export const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"] as const;

const SIGNATURES = { png: /^.PNG/s, jpeg: /^\xff\xd8\xff/, gif: /^GIF8/, webp: /^RIFF.{4}WEBP/s, pdf: /^%PDF-/ };

/** Throws, as a provider refuses, unless the data is plain base64 of a file of that type. */
export function fileBlock(mediaType: string, data: string): Block {
  const content = Buffer.from(data, "base64");
  if (content.toString("base64") !== data) throw new Error("A file's data is not valid base64");
  if (!SIGNATURES[mediaType.split("/")[1]]?.test(content.toString("latin1", 0, 16))) {
    throw new Error(`A file's data does not match its media type, ${mediaType}`);
  }
  return { type: "file", mediaType, bytes: content.length, sha256: createHash("sha256").update(content).digest("hex") };
}

export function dataUrl(...mediaTypes: string[]) {
  const pattern = new RegExp(`^data:(${mediaTypes.join("|")});base64,`);
  return z
    .string()
    .regex(pattern)
    .transform((url) => fileBlock(pattern.exec(url)?.[1] ?? "", url.slice(url.indexOf(",") + 1)));
}

export function resultBlock(id: string, parts: Block[], isError = false): Block {
  const text = parts.map((part) => (part.type === "text" ? part.text : "")).join("");
  return { type: "result", id, text, isError, files: parts.filter((part) => part.type === "file") };
}

export function filesIn(turns: Conversation["turns"]): FakeFile[] {
  return turns
    .flatMap(({ blocks }) => blocks.flatMap((block) => (block.type === "result" ? (block.files ?? []) : block)))
    .filter((block) => block.type === "file");
}

const MB = 1024 * 1024;

/** Converse's limits on one message. */
export function bedrockTakesFiles({ turns }: Conversation): string | false {
  for (const turn of turns) {
    const [files, isPdf] = [filesIn([turn]), (file: FakeFile) => file.mediaType === "application/pdf"];
    if (files.some((file) => file.bytes > (isPdf(file) ? 4.5 : 3.75) * MB)) return "A file exceeds the maximum size.";
    if (files.filter(isPdf).length > 5 || files.filter((file) => !isPdf(file)).length > 20) return "Too many files.";
    if (files.some(isPdf) && !turn.blocks.some(({ type }) => type === "text")) return "A document needs a text block.";
  }
  return false;
}

export function onlyUsersSendFiles({ turns }: Conversation): string | false {
  return filesIn(turns.filter(({ role }) => role !== "user")).length > 0 && "Only a user message may hold a file.";
}
