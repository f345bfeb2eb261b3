import { z } from "zod";
import { patchOf } from "../../base/patch.ts";
import { clip, endOf } from "../../base/phrases.ts";

/** A turn has few parts that can be this long, so that any pair fits in one reply. */
const MAX_TEXT = 8000;
const MAX_PATCH = 2 * MAX_TEXT;
const LEAD_IN = 200;

export const partSchema = z
  .object({
    name: z.string().describe("Such as `prompt`, `output`, or the name of a key of the node"),
    kind: z.enum(["sent", "received"]),
    left: z.string().nullable().describe("Anything but text is given as JSON. Null if that turn has none"),
    right: z.string().nullable(),
    patch: z.string().optional().describe("If they differ: the hunks of a unified diff, from left to right"),
    cut: z
      .boolean()
      .describe(`Whether a text is over ${MAX_TEXT} characters. Both are then given from near their first difference`),
  })
  .meta({ id: "ComparedPart" });
export type Part = z.infer<typeof partSchema>;

/** Whole texts are compared, however little of them is given. */
export function comparePart(name: string, kind: Part["kind"], left: string, right: string): Part {
  const cut = Math.max(left.length, right.length) > MAX_TEXT;
  const start = cut && left !== right ? firstDifference(left, right) : 0;
  const [shownLeft, shownRight] = [excerpt(left, start), excerpt(right, start)];
  const part = { name, kind, left: shownLeft || null, right: shownRight || null, cut };
  if (left === right) return part;
  const patch = patchOf(asLines(left), asLines(right));
  const isWhole = !cut || patch.length <= MAX_PATCH;
  return { ...part, patch: isWhole ? patch : patchOf(asLines(shownLeft), asLines(shownRight)) };
}

function firstDifference(left: string, right: string): number {
  let index = 0;
  while (left[index] === right[index]) index++;
  return index;
}

function excerpt(text: string, start: number): string {
  const shown = start > LEAD_IN ? `…${endOf(text.slice(0, start), LEAD_IN)}${text.slice(start)}` : text;
  return clip(shown, MAX_TEXT);
}

/** Few texts end with a newline, and a patch would say so of each. */
function asLines(text: string): string {
  return text && `${text}\n`;
}
