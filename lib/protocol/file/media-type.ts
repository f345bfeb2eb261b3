import { MEDIA_TYPES, type MediaType } from "../../base/files.ts";

/** What a file's signature says that it is. `mediaType` is set only for a kind that Consort takes. */
export async function signatureOf(bytes: Uint8Array): Promise<{ extension?: string; mediaType?: MediaType }> {
  const { fileTypeFromBuffer } = await import("file-type/core");
  // A file that breaks off inside its header can make the library throw.
  const found = await fileTypeFromBuffer(bytes).catch(() => undefined);
  // An animated PNG, and an Illustrator file, are valid files of the plain format too.
  const mime = found?.ext === "apng" ? "image/png" : found?.ext === "ai" ? "application/pdf" : found?.mime;
  return { extension: found?.ext, mediaType: MEDIA_TYPES.find((known) => known === mime) };
}
