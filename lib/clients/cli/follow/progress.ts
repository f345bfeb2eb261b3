import type { Run } from "../../client/index.ts";
import type { Screen, Terminal } from "../terminal.ts";
import { changeLines, clipped, nodeBoard } from "../text/progress.ts";
import { duration, usageSummary } from "../text/quantities.ts";
import { type NodeNotes, retryNotice } from "../text/run.ts";
import { styled } from "../text/text.ts";

export type Progress = { update(run: Run, notes: NodeNotes): void; end(): void };

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;
/** The run's id above, the totals below, and the cursor's line. */
const ROWS_AROUND_BOARD = 4;

export function showProgress(terminal: Terminal): Progress {
  const { screen } = terminal;
  return screen ? liveProgress(terminal, screen) : loggedProgress(terminal);
}

/** For a chat: one line that is gone when the answer comes, and only on a terminal. */
export function quietProgress(terminal: Terminal): Progress {
  return {
    update(run: Run): void {
      const { screen } = terminal;
      const retry = Object.values(run.nodes).find((node) => node.retry)?.retry;
      const doing = retry ? retryNotice(retry) : run.thread?.queued ? "Queued" : "Working";
      if (screen) terminal.draw([clipped(styled("dim", `${doing} · Ctrl-C cancels`), screen.columns)]);
    },
    end: (): void => terminal.eraseFrame(),
  };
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

function liveProgress(terminal: Terminal, firstScreen: Screen): Progress {
  const startedAt = Date.now();
  let latest: Run | undefined;
  let latestNotes: NodeNotes = new Map();
  const room = (): Screen => {
    const { rows, columns } = terminal.screen ?? firstScreen;
    return { rows: rows - ROWS_AROUND_BOARD, columns };
  };
  const timer = setInterval(() => {
    if (!latest) return;
    const elapsed = Date.now() - startedAt;
    const spinner = SPINNER[Math.floor(elapsed / FRAME_MS) % SPINNER.length];
    const totals = styled("dim", `${duration(elapsed)} · ${usageSummary(latest.usage)} · Ctrl-C cancels`);
    terminal.draw([...nodeBoard(latest, room(), spinner, latestNotes), clipped(totals, room().columns)]);
  }, FRAME_MS);
  return {
    update(run: Run, notes: NodeNotes): void {
      [latest, latestNotes] = [run, notes];
    },
    end(): void {
      clearInterval(timer);
      if (latest) terminal.note(...nodeBoard(latest, room(), undefined, latestNotes));
    },
  };
}
