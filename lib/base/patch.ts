import { createPatch, OMIT_HEADERS } from "diff";

/** The search for a shortest diff takes time in proportion to the square of the lines that changed. */
const MAX_CHANGED_LINES = 1000;

/** The hunks of a unified diff, or "" for equal texts. With too many changes, one hunk replaces the whole text. */
export function patchOf(before: string, after: string): string {
  if (before === after) return "";
  const options = { context: 3, headerOptions: OMIT_HEADERS, maxEditLength: MAX_CHANGED_LINES };
  return createPatch("", before, after, undefined, undefined, options) ?? replacement(before, after);
}

function replacement(before: string, after: string): string {
  const [removed, added] = [signed("-", before), signed("+", after)];
  const range = (lines: string[]): string => `${Math.min(1, lines.length)},${lines.length}`;
  return `@@ -${range(removed)} +${range(added)} @@\n${removed.join("")}${added.join("")}`;
}

function signed(sign: string, text: string): string[] {
  const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  return lines.map((line) => sign + (line.endsWith("\n") ? line : `${line}\n\\ No newline at end of file\n`));
}
