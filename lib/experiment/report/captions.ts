import type { Analysis } from "../stats/schema.ts";

export const EFFECTS_CAPTION = `Each effect is averaged over the other factors. Bars are 95% intervals, not corrected for the number \
of terms. A filled dot marks a term with p below 0.05: Holm's for a factor, and for an interaction the permutation's if \
there is one. A pair of levels within a larger factor is never filled.`;

/** `where` says where the reader finds the plot of the cells. */
export function costsCaption(where: string): string {
  return `Cells are numbered as in the plot ${where}. Filled dots are the frontier: by observed means, no other \
cell is both as cheap and as good, not counting what failed runs saved. Bars are 95% intervals; where they overlap widely, more runs \
may move the frontier.`;
}

export function cellsCaption({ unit }: Analysis): string {
  const pairing =
    unit === "case" ? " Effects compare cells within each case, so they can be clear where these overlap." : "";
  return `Each cell's mean, with its 95% interval across ${unit}s.${pairing}`;
}
