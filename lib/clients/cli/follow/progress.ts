import type { Draft } from "../../client/drafts.ts";
import type { Run } from "../../client/index.ts";
import type { Screen, Terminal } from "../terminal.ts";
import { changeLines, clipped, nodeBoard } from "../text/progress.ts";
import { duration, usageSummary } from "../text/quantities.ts";
import { type NodeNotes, retryNotice } from "../text/run.ts";
import { styled, type Text } from "../text/text.ts";

// Drafts are drawn only in the frame, which is erased. So what stays on a screen, or reaches a pipe, is never withdrawn.

type Progress = { update(run: Run, notes: NodeNotes): void; end(): void };
export type Show = (terminal: Terminal, drafts: () => readonly Draft[]) => Promise<Progress>;

type Seen = { run: Run; notes: NodeNotes };

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;
/** The run's id above, the totals below, and the cursor's line. */
const ROWS_AROUND_BOARD = 4;

export async function showProgress(terminal: Terminal, drafts: () => readonly Draft[]): Promise<Progress> {
  if (!terminal.screen) return loggedProgress(terminal);
  const { draftLines } = await import("../text/drafts.ts");
  const startedAt = Date.now();
  const frame = ({ run, notes }: Seen, room: Screen): Text[] => {
    const elapsed = Date.now() - startedAt;
    const spinner = SPINNER[Math.floor(elapsed / FRAME_MS) % SPINNER.length];
    const totals = styled("dim", `${duration(elapsed)} · ${usageSummary(run.usage)} · Ctrl-C cancels`);
    const rows = drafts().length > 0 ? Math.ceil(room.rows / 2) : room.rows;
    const board = nodeBoard(run, { ...room, rows }, spinner, notes);
    const written = draftLines(drafts(), { ...room, rows: room.rows - board.length });
    return [...board, ...written, clipped(totals, room.columns)];
  };
  return drawnProgress(terminal, frame, ({ run, notes }, room) => nodeBoard(run, room, undefined, notes));
}

/** For a chat: the answer's draft over one line. Both are gone when the answer comes, and only on a terminal. */
export async function quietProgress(terminal: Terminal, drafts: () => readonly Draft[]): Promise<Progress> {
  if (!terminal.screen) return { update(): void {}, end(): void {} };
  const { draftLines } = await import("../text/drafts.ts");
  const frame = ({ run }: Seen, room: Screen): Text[] => {
    const retry = Object.values(run.nodes).find((node) => node.retry)?.retry;
    const doing = retry ? retryNotice(retry) : run.thread?.queued ? "Queued" : "Working";
    const answers = drafts().filter(({ isAnswer }) => isAnswer);
    return [...draftLines(answers, room), clipped(styled("dim", `${doing} · Ctrl-C cancels`), room.columns)];
  };
  return drawnProgress(terminal, frame, () => []);
}

function loggedProgress(terminal: Terminal): Progress {
  let before: Run | undefined;
  return {
    update(run: Run, notes: NodeNotes): void {
      terminal.note(...changeLines(before, run, notes));
      before = run;
    },
    end(): void {},
  };
}

type Lines = (seen: Seen, room: Screen) => Text[];

/** Redraws `frame` at a steady rate, however fast the text comes, and leaves `last` in its place. */
function drawnProgress(terminal: Terminal, frame: Lines, last: Lines): Progress {
  let seen: Seen | undefined;
  const linesOf = (lines: Lines): Text[] => {
    const { screen } = terminal;
    return seen && screen ? lines(seen, { ...screen, rows: screen.rows - ROWS_AROUND_BOARD }) : [];
  };
  const timer = setInterval(() => {
    const lines = linesOf(frame);
    if (lines.length > 0) terminal.draw(lines);
  }, FRAME_MS);
  return {
    update(run: Run, notes: NodeNotes): void {
      seen = { run, notes };
    },
    end(): void {
      clearInterval(timer);
      terminal.note(...linesOf(last));
    },
  };
}
