import { createHash } from "node:crypto";
import { nameSchema } from "../../../base/names.ts";

const HASH_LENGTH = 8;
/** A name's 64 characters, less a hyphen and the hash. */
const LONGEST_STEM = 64 - 1 - HASH_LENGTH;

/** Empty for text with no Latin letter or digit. */
export function stemOf(text: string): string {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return (plain.match(/[a-z0-9]+/g) ?? []).join("-").slice(0, LONGEST_STEM).replace(/-$/, "");
}

/** Depends on no other key, so a story keeps its key, and so its status, however the board changes. */
export function storyKey(written: string): string {
  if (nameSchema.safeParse(written).success) return written;
  const hash = createHash("sha256").update(written.normalize()).digest("hex").slice(0, HASH_LENGTH);
  return `${stemOf(written) || "story"}-${hash}`;
}

/** `2-6a` for both `2-6a-export` and `2.6a`, and the words that follow it. */
export function splitKey(key: string): { number?: string; words: string } {
  const [, epic, story, words = ""] = /^(\d+[a-z]?)[-.](\d+[a-z]?)(?:[-._ ](.*))?$/is.exec(key) ?? [];
  return epic === undefined ? { words: key } : { number: `${epic}-${story}`.toLowerCase(), words };
}
