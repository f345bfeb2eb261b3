import wrapAnsi from "wrap-ansi";
import { type Draft, writerOf } from "../../client/drafts.ts";
import type { Screen } from "../terminal.ts";
import { clipped } from "./progress.ts";
import { count } from "./quantities.ts";
import { escapeControls, styled, type Text } from "./text.ts";

const MOST_SHOWN = 4;
/** A heading and two lines of text. */
const LEAST_ROWS = 3;
/** Before each line of a model's, so that none can pass for the CLI's own. */
const MARGIN = "│ ";

/** The end of each draft under its own heading, in at most `room.rows` lines, none of which wraps. */
export function draftLines(drafts: readonly Draft[], room: Screen): Text[] {
  const fitting = Math.min(MOST_SHOWN, Math.floor((room.rows - 1) / LEAST_ROWS));
  if (fitting < 1) return [];
  const shown = drafts.slice(0, fitting);
  const hidden = drafts.length - shown.length;
  const rowsEach = Math.floor((room.rows - 1) / shown.length) - 1;
  const lines = shown.flatMap(({ turn, text, scripted }) => [
    // The label comes first, where a narrow screen doesn't cut it off.
    clipped([scripted ? styled("yellow", "Scripted ") : "", styled("dim", `draft of ${writerOf(turn)}`)], room.columns),
    ...lastLines(text, rowsEach, room.columns - MARGIN.length).map((line) => [styled("dim", MARGIN), line]),
  ]);
  const rest = clipped(styled("dim", `… and ${count(hidden, "more draft")}`), room.columns);
  return hidden > 0 ? [...lines, rest] : lines;
}

/** Escapes before it wraps, since an escape is wider than its character, and wrapping would honour a model's codes. */
function lastLines(text: string, rows: number, columns: number): string[] {
  const lines = escapeControls(text.trimEnd()).split("\n").slice(-rows);
  return wrapAnsi(lines.join("\n"), Math.max(1, columns), { hard: true, trim: false, wordWrap: false })
    .split("\n")
    .slice(-rows);
}
