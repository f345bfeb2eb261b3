import { isObject } from "./json.ts";

const MB = 1024 * 1024;

export const MAX_FILE_BYTES = 20 * MB;
export const FILE_TOO_LARGE = "is over the limit of 20 MB for a file";

export const FILE_KINDS = ["image", "pdf", "text"] as const;
export type FileKind = (typeof FILE_KINDS)[number];

export const KIND_NOUNS: Record<FileKind, string> = { image: "an image", pdf: "a PDF", text: "text" };

export const MEDIA_TYPES = [
  "image/png",
  "image/jpeg",
  "image/gif",
  "image/webp",
  "application/pdf",
  "text/plain",
] as const;
export type MediaType = (typeof MEDIA_TYPES)[number];

/** A file as records and replies describe it. Its owner keeps the bytes, under their hash. */
export type FileInfo = { name: string; mediaType: MediaType; bytes: number; sha256: string; pages?: number };

export const SHA256 = /^[0-9a-f]{64}$/;

export function isFile(value: unknown): value is FileInfo {
  if (!isObject(value)) return false;
  const { name, mediaType, bytes, sha256, pages = 0 } = value;
  const isHashed = typeof sha256 === "string" && SHA256.test(sha256);
  const isCounted = Number.isSafeInteger(bytes) && Number.isSafeInteger(pages);
  return isHashed && isCounted && typeof name === "string" && MEDIA_TYPES.some((known) => known === mediaType);
}

export function kindOfFile({ mediaType }: Pick<FileInfo, "mediaType">): FileKind {
  if (mediaType === "application/pdf") return "pdf";
  return mediaType === "text/plain" ? "text" : "image";
}

export function sizeText(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < MB ? `${Math.round(bytes / 1024)} KB` : `${(bytes / MB).toFixed(1)} MB`;
}

/** Such as `application/pdf, 3 pages, 120 KB`. */
export function fileFacts({ mediaType, bytes, pages }: Pick<FileInfo, "mediaType" | "bytes" | "pages">): string {
  const length = pages === undefined ? [] : [pages === 1 ? "1 page" : `${pages} pages`];
  return [mediaType, ...length, sizeText(bytes)].join(", ");
}

/** UTF-8, or UTF-16 with its byte order mark, as Windows tools write it. Undefined if the bytes are neither. */
export function textOfBytes(bytes: Uint8Array): string | undefined {
  const [first, second] = bytes;
  const wide = first === 0xff && second === 0xfe ? "utf-16le" : first === 0xfe && second === 0xff && "utf-16be";
  try {
    const text = new TextDecoder(wide || "utf-8", { fatal: true }).decode(bytes);
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}

/** One spelling of the path by which a case names its file, whichever system wrote it. */
export function caseFileName(written: string): string {
  return written
    .trim()
    .replaceAll("\\", "/")
    .replace(/^(\.\/)+/, "")
    .normalize();
}
