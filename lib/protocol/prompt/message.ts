import type { Attachment } from "../../base/file-schema.ts";
import { type Piece, seal, trusted, VALUE_FENCES } from "./fence.ts";
import type { FenceName } from "./wording.ts";

export const MAX_PROMPT_BYTES = 3 * 1024 * 1024;

export class PromptTooLargeError extends Error {
  override readonly name = "PromptTooLargeError";

  constructor() {
    super("The assembled prompt would be larger than 3 MB; refer to fewer outputs, or to fields instead of whole ones");
  }
}

/** `unresolved` lists the references that inserted nothing. */
export type Assembled = { system?: string; prompt: string; unresolved: string[]; attachments?: Attachment[] };

export type Section = Iterable<Piece>;

const BLANK_LINE = trusted("\n\n");

/** Builds both messages, leaving blank sections out. Sections are read lazily, and only up to the size limit. */
export function compose(
  system: Section,
  sections: Iterable<Section>,
  fences: readonly FenceName[] = VALUE_FENCES,
): Omit<Assembled, "unresolved"> {
  let bytes = 0;
  const build = (parts: Iterable<Section>): string => {
    const kept: Piece[][] = [];
    for (const section of parts) {
      const pieces: Piece[] = [];
      for (const piece of section) {
        bytes += Buffer.byteLength(piece.text);
        if (bytes > MAX_PROMPT_BYTES) throw new PromptTooLargeError();
        pieces.push(piece);
      }
      if (pieces.some((piece) => piece.text.trim() !== "")) kept.push(pieces);
    }
    return seal(paragraphs(kept), fences);
  };

  const [systemText, prompt] = [build([system]), build(sections)];
  // Blank lines and replaced delimiters were not counted above.
  if (Buffer.byteLength(systemText) + Buffer.byteLength(prompt) > MAX_PROMPT_BYTES) throw new PromptTooLargeError();
  return systemText === "" ? { prompt } : { system: systemText, prompt };
}

export function paragraphs(blocks: readonly Piece[][]): Piece[] {
  return blocks.flatMap((block, index) => (index === 0 ? block : [BLANK_LINE, ...block]));
}
