import { type FileInfo, textOfBytes } from "../../base/files.ts";
import { sha256 } from "../../store/hash.ts";
import { signatureOf } from "./media-type.ts";

const KINDS = "a file must be a PNG, JPEG, GIF or WebP image, a PDF, or text";

/** Describes a file by its bytes alone, or says why it is refused. */
export async function inspectFile(name: string, content: Uint8Array): Promise<FileInfo | string> {
  const facts = { bytes: content.length, sha256: sha256(content) };
  const { extension, mediaType } = await signatureOf(content);
  // A signature is only a few bytes, and a text may well begin with "BM" or "GIF". A PDF can be all text.
  const text = mediaType === "application/pdf" ? undefined : textOfBytes(content);
  if (text !== undefined) return text.trim() === "" ? "is blank" : { name, mediaType: "text/plain", ...facts };
  if (mediaType === "application/pdf") {
    const pages = await (await import("./pdf-pages.ts")).pdfPages(content);
    return typeof pages === "string" ? pages : { name, mediaType, ...facts, pages };
  }
  if (mediaType) return { name, mediaType, ...facts };
  return extension
    ? `has the format ${extension}; ${KINDS}`
    : `is of no known format; ${KINDS} with no NUL byte. Save text as UTF-8`;
}
