import type { Run } from "../../client/index.ts";
import { count, usageCells } from "./quantities.ts";
import { type DisplayStatus, nodesOf, retryNotice, statusText } from "./run.ts";
import { columns, render, styled, type Text } from "./text.ts";

const MARKS: Record<DisplayStatus, string> = {
  pending: "·",
  running: "›",
  completed: "✓",
  failed: "✗",
  skipped: "-",
  cancelled: "✗",
  done: "✓",
  awaiting_operator: "✓",
  deferred: "✗",
  escalated: "!",
};

const FINISHED: DisplayStatus[] = ["completed", "done", "awaiting_operator", "deferred"];

/** For a log: a line for each node that has changed. */
export function changeLines(before: Run | undefined, run: Run): Text[] {
  const earlier = new Map(before && nodesOf(before));
  return nodesOf(run).flatMap(([id, { status, usage, retry }]) => {
    const was = earlier.get(id);
    if (retry && retry.at !== was?.retry?.at) return [`${id}: ${retryNotice(retry)}`];
    if (status === "pending" || (status === was?.status && usage.modelCalls === was.usage.modelCalls)) return [];
    const spent = usageCells(usage).join(", ");
    return [`${id}: ${status}${spent && ` (${spent})`}`];
  });
}

/** The nodes in at most `room.rows` lines. A run with more shows those around the current one. */
export function nodeBoard(run: Run, room: { rows: number; columns: number }, spinner: string = MARKS.running): Text[] {
  const nodes = nodesOf(run);
  const current = nodes.findIndex(([, { status }]) => !FINISHED.includes(status));
  const { start, end } = windowAround(current < 0 ? nodes.length : current, nodes.length, room.rows);
  const rows = nodes.slice(start, end).map(([id, { status, usage, retry }]) => {
    const mark = statusText(status, status === "running" ? spinner : MARKS[status]);
    const facts = retry ? [styled("yellow", retryNotice(retry))] : usageCells(usage).map((cell) => styled("dim", cell));
    return [[mark, " ", id], statusText(status), ...facts];
  });
  const hidden = (amount: number, where: string): Text[] =>
    amount > 0 ? [styled("dim", `  … ${count(amount, `${where} node`)}`)] : [];
  const lines = [...hidden(start, "earlier"), ...columns(rows), ...hidden(nodes.length - end, "later")];
  return lines.map((line) => clipped(line, room.columns));
}

/** Leaves two of the rows for saying what is above and below. */
function windowAround(focus: number, length: number, rows: number): { start: number; end: number } {
  if (length <= rows) return { start: 0, end: length };
  const size = Math.max(1, rows - 2);
  const start = Math.max(0, Math.min(focus - Math.floor(size / 2), length - size));
  return { start, end: start + size };
}

/** A line that wrapped would push the frame off the screen. */
export function clipped(line: Text, width: number): Text {
  const characters = render(line);
  return characters.length > width ? `${characters.slice(0, width - 1)}…` : line;
}
