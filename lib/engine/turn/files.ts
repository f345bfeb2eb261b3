import { type FileInfo, kindOfFile, MAX_FILE_BYTES, sizeText, textOfBytes } from "../../base/files.ts";
import { quote } from "../../base/phrases.ts";
import { MAX_PROMPT_BYTES } from "../../protocol/prompt/message.ts";
import type { Dated } from "../../store/entries.ts";
import { readFile } from "../../store/files.ts";
import type { TurnContext } from "./context.ts";
import { type Contents, exchangeOf, latest } from "./exchange.ts";
import { MAX_IMAGES } from "./tool-images.ts";

/**
 * In base64 this is 27 MB, which leaves room for texts in the 32 MB that Anthropic takes. A call needs many times its
 * files' size in memory, and a function has 512 MB.
 */
const MAX_MEDIA_BYTES = MAX_FILE_BYTES;

type Unsendable = { code: string; message: string };

/** The content of each file that the next call sends. It is read for each call: the journal holds only its hash. */
export async function contentsFor({ platform, run, journal }: TurnContext): Promise<Contents | Unsendable> {
  const attached = (latest(journal.entries, "prompt").attachments ?? []).flatMap(({ file }) => file ?? []);
  const textBytes = bytesOf(attached.filter((file) => kindOfFile(file) === "text"));
  const bytes = bytesOf(attached) - textBytes;
  if (textBytes > MAX_PROMPT_BYTES) return tooLarge("texts", textBytes, MAX_PROMPT_BYTES);
  if (bytes > MAX_MEDIA_BYTES) return tooLarge("images and PDFs", bytes, MAX_MEDIA_BYTES);
  const contents = new Map<FileInfo, string>();
  const read = async (file: FileInfo): Promise<void> => {
    const found = await readFile(platform, ["run", run.id], file.sha256);
    const content = found && (kindOfFile(file) === "text" ? textOfBytes(found) : base64Of(found));
    if (content !== undefined) contents.set(file, content);
  };
  await Promise.all([...attached, ...latestImages(journal.entries, attached, MAX_MEDIA_BYTES - bytes)].map(read));
  const missing = attached.find((file) => !contents.has(file));
  return missing
    ? { code: "file_missing", message: `The file ${quote(missing.name)} is not stored with this run` }
    : contents;
}

function bytesOf(files: FileInfo[]): number {
  return files.reduce((sum, file) => sum + file.bytes, 0);
}

function tooLarge(kind: string, bytes: number, limit: number): Unsendable {
  const message = `The attached ${kind} are ${sizeText(bytes)} in all, and a call may carry ${sizeText(limit)}; attach less`;
  return { code: "prompt_too_large", message };
}

/** Makes no copy of the bytes. */
function base64Of({ buffer, byteOffset, byteLength }: Uint8Array): string {
  return Buffer.from(buffer, byteOffset, byteLength).toString("base64");
}

/** As many of the tools' images as fit beside the attachments, the newest first. */
function latestImages(entries: readonly Dated[], attached: FileInfo[], bytesLeft: number): FileInfo[] {
  const images = exchangeOf(entries).flatMap((entry) => (entry.type === "tool_result" && entry.images) || []);
  const room = MAX_IMAGES - attached.filter((file) => kindOfFile(file) === "image").length;
  let bytes = 0;
  return images.reverse().filter((image, index) => {
    bytes += image.bytes;
    return index < room && bytes <= bytesLeft;
  });
}
