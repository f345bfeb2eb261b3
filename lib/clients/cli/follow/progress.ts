import type { Run } from "../../client/index.ts";
import type { Screen, Terminal } from "../terminal.ts";
import { changeLines, clipped, nodeBoard } from "../text/progress.ts";
import { duration, usageSummary } from "../text/quantities.ts";
import { styled } from "../text/text.ts";

export type Progress = { update(run: Run): void; end(): void };

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;
/** The run's id above, the totals below, and the cursor's line. */
const ROWS_AROUND_BOARD = 4;

export function showProgress(terminal: Terminal): Progress {
  const { screen } = terminal;
  return screen ? liveProgress(terminal, screen) : loggedProgress(terminal);
}

function loggedProgress(terminal: Terminal): Progress {
  let before: Run | undefined;
  return {
    update(run: Run): void {
      terminal.note(...changeLines(before, run));
      before = run;
    },
    end(): void {},
  };
}

function liveProgress(terminal: Terminal, firstScreen: Screen): Progress {
  const startedAt = Date.now();
  let latest: Run | undefined;
  const room = (): Screen => {
    const { rows, columns } = terminal.screen ?? firstScreen;
    return { rows: rows - ROWS_AROUND_BOARD, columns };
  };
  const timer = setInterval(() => {
    if (!latest) return;
    const elapsed = Date.now() - startedAt;
    const spinner = SPINNER[Math.floor(elapsed / FRAME_MS) % SPINNER.length];
    const totals = styled("dim", `${duration(elapsed)} · ${usageSummary(latest.usage)} · Ctrl-C cancels`);
    terminal.draw([...nodeBoard(latest, room(), spinner), clipped(totals, room().columns)]);
  }, FRAME_MS);
  return {
    update(run: Run): void {
      latest = run;
    },
    end(): void {
      clearInterval(timer);
      if (latest) terminal.note(...nodeBoard(latest, room()));
    },
  };
}
