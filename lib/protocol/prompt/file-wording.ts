import { fileHeading } from "../../providers/model/placeholders.ts";
import { fenced, seal, trusted, untrusted, VALUE_FENCES } from "./fence.ts";

/** A text file as the model reads it, before the prompt. */
export function textFileBlock(input: string, text: string): string {
  return seal([trusted(`${fileHeading(input)}\n`), ...fenced("INPUT", untrusted(text))], VALUE_FENCES);
}

export function toolImageLabel(tool: string, index: number): string {
  return `image ${index + 1} of the result of ${tool}`;
}

export function imagesRefused(count: number): string {
  return `[${count} of these images left out: a result may hold 20 in PNG, JPEG, GIF or WebP, each of 3.75 MB at most]`;
}

export function imagesNotShown(count: number): string {
  return `[${count} of these images left out: a call has room for only the latest]`;
}
