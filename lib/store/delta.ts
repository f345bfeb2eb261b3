import { z } from "zod";

/** Builds one text from another. Each step is new text, or the start and length of a span to copy. */
export const deltaSchema = z.array(z.union([z.string(), z.tuple([z.number(), z.number()])]));
export type Delta = z.infer<typeof deltaSchema>;

/** The shortest span that is copied. */
const BLOCK = 32;

const MULTIPLIER = 0x01000193;
/** The weight in a block's hash of its first character. */
const FIRST_WEIGHT = Array.from({ length: BLOCK - 1 }).reduce((power: number) => Math.imul(power, MULTIPLIER), 1);

export function applyDelta(base: string, delta: Delta): string {
  return delta.map((step) => (typeof step === "string" ? step : base.slice(step[0], step[0] + step[1]))).join("");
}

/** Finds the blocks of `base` in `text` with a rolling hash, as rsync does. Its time is linear in their lengths. */
export function deltaBetween(base: string, text: string): Delta {
  const blockWith = indexBlocks(base);
  const delta: Delta = [];
  let covered = 0;
  let hash = hashAt(text, 0);
  for (let at = 0; at + BLOCK <= text.length; ) {
    let from = blockWith(hash);
    let length = 0;
    while (from >= 0 && at + length < text.length && base[from + length] === text[at + length]) length++;
    if (length < BLOCK) {
      hash = withCharacter(hash - Math.imul(text.charCodeAt(at), FIRST_WEIGHT), text, at + BLOCK);
      at++;
      continue;
    }
    for (; at > covered && base[from - 1] === text[at - 1]; at--, from--) length++;
    if (at > covered) delta.push(text.slice(covered, at));
    delta.push([from, length]);
    at += length;
    covered = at;
    hash = hashAt(text, at);
  }
  return covered < text.length ? [...delta, text.slice(covered)] : delta;
}

function withCharacter(hash: number, text: string, at: number): number {
  return (Math.imul(hash, MULTIPLIER) + text.charCodeAt(at)) | 0;
}

function hashAt(text: string, start: number): number {
  let hash = 0;
  for (let at = start; at < start + BLOCK; at++) hash = withCharacter(hash, text, at);
  return hash;
}

/** Gives the start of the first block that may have a hash, or -1. */
function indexBlocks(base: string): (hash: number) => number {
  const bits = Math.ceil(Math.log2(base.length / BLOCK + 1)) + 3;
  const starts = new Int32Array(2 ** bits).fill(-1);
  const bucketOf = (hash: number): number => Math.imul(hash, 0x9e3779b1) >>> (32 - bits);
  for (let start = 0; start + BLOCK <= base.length; start += BLOCK) {
    const bucket = bucketOf(hashAt(base, start));
    if (starts[bucket] === -1) starts[bucket] = start;
  }
  return (hash) => starts[bucketOf(hash)] ?? -1;
}
