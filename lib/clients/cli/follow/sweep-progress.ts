import type { Terminal } from "../terminal.ts";
import { bar } from "../text/bar.ts";
import { clipped } from "../text/progress.ts";
import { type Sweep, sweepSummary, timeLeft } from "../text/sweep.ts";
import { styled } from "../text/text.ts";

const LOGGED_STEPS = 10;

/** Redraws a bar on a terminal. A log gets a line for each tenth, however many runs there are. */
export function showSweepProgress(terminal: Terminal, first: Sweep): (sweep: Sweep) => void {
  const startedAt = Date.now();
  let loggedStep = 0;
  return (sweep: Sweep): void => {
    const share = sweep.finished / Math.max(1, sweep.total);
    const left = timeLeft(sweep, sweep.finished - first.finished, Date.now() - startedAt);
    const line = [sweepSummary(sweep), ...(left ? [left] : [])].join(", ");
    const { screen } = terminal;
    const step = Math.floor(share * LOGGED_STEPS);
    if (screen) {
      terminal.draw([clipped([bar(share), " ", line], screen.columns), styled("dim", "Ctrl-C cancels")]);
    } else if (step > loggedStep) {
      loggedStep = step;
      terminal.note(line);
    }
  };
}
