import type { FileInfo } from "../../base/files.ts";
import { signatureOf } from "../../protocol/file/media-type.ts";
import { imagesRefused } from "../../protocol/prompt/file-wording.ts";
import { putFile } from "../../store/files.ts";
import { sha256 } from "../../store/hash.ts";
import type { TurnContext } from "./context.ts";

/** Bedrock's limits, which are the strictest. */
export const MAX_IMAGES = 20;
const MAX_IMAGE_BYTES = 3.75 * 1024 * 1024;

/** Stores a result's images with the run. What their bytes show to be no image is left out, and the text says so. */
export async function withImages<Result extends { text: string }>(
  { platform, run }: TurnContext,
  result: Result,
  given: Uint8Array[] = [],
): Promise<Result & { images?: FileInfo[] }> {
  const images: FileInfo[] = [];
  for (const content of given.filter(({ length }) => length <= MAX_IMAGE_BYTES).slice(0, MAX_IMAGES)) {
    const { mediaType } = await signatureOf(content);
    if (!mediaType?.startsWith("image/")) continue;
    const name = `image-${images.length + 1}.${mediaType.slice("image/".length)}`;
    const image = { name, mediaType, bytes: content.length, sha256: sha256(content) };
    await putFile(platform, ["run", run.id], image, content);
    images.push(image);
  }
  const refused = given.length - images.length;
  const text = refused > 0 ? `${result.text}\n${imagesRefused(refused)}` : result.text;
  return { ...result, text, ...(images.length > 0 && { images }) };
}
