import { type FileInfo, kindOfFile, sizeText, textOfBytes } from "../../base/files.ts";
import { quote } from "../../base/phrases.ts";
import type { Dated } from "../../store/entries.ts";
import { readFile } from "../../store/files.ts";
import type { TurnContext } from "./context.ts";
import { type Contents, exchangeOf, latest } from "./exchange.ts";
import { MAX_IMAGES } from "./tool-images.ts";

/** In base64 this is 32 MB, the largest request that Anthropic takes. It also bounds the function's memory. */
const MAX_CALL_BYTES = 24 * 1024 * 1024;

type Unsendable = { code: string; message: string };

/** The content of each file that the next call sends. It is read for each call: the journal holds only its hash. */
export async function contentsFor({ platform, run, journal }: TurnContext): Promise<Contents | Unsendable> {
  const attached = (latest(journal.entries, "prompt").attachments ?? []).flatMap(({ file }) => file ?? []);
  const bytes = attached.reduce((sum, file) => sum + file.bytes, 0);
  if (bytes > MAX_CALL_BYTES) {
    const message = `The attached files are ${sizeText(bytes)} in all, and a call may carry 24 MB; attach fewer`;
    return { code: "prompt_too_large", message };
  }
  const contents = new Map<FileInfo, string>();
  const read = async (file: FileInfo): Promise<void> => {
    const found = await readFile(platform, ["run", run.id], file.sha256);
    const content = found && (kindOfFile(file) === "text" ? textOfBytes(found) : Buffer.from(found).toString("base64"));
    if (content !== undefined) contents.set(file, content);
  };
  await Promise.all([...attached, ...latestImages(journal.entries, attached, MAX_CALL_BYTES - bytes)].map(read));
  const missing = attached.find((file) => !contents.has(file));
  return missing
    ? { code: "file_missing", message: `The file ${quote(missing.name)} is not stored with this run` }
    : contents;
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
