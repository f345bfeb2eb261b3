import { savingsSentences } from "../../../experiment/report/savings.ts";
import { gainedNothing, sweepFailures } from "../../client/failures.ts";
import type { Schemas } from "../../client/index.ts";
import { cost, count, duration } from "./quantities.ts";
import { statusText } from "./run.ts";
import { styled, type Text } from "./text.ts";

export type Sweep = Schemas["Sweep"];

const HOUR_MS = 3_600_000;

export function sweepSummary(sweep: Sweep): string {
  const { finished, total, costUsd, capUsd } = sweep;
  const spend = capUsd === null ? cost(costUsd) : `${cost(costUsd)} of ${cost(capUsd)}`;
  const runs = `${finished.toLocaleString("en-US")} of ${count(total, "run")}`;
  return [runs, ...sweepFailures(sweep), spend].join(", ");
}

/** Extrapolates from the runs seen to finish. Concurrent runs end together, so it waits for one full batch. */
export function timeLeft({ total, finished, concurrency }: Sweep, seen: number, elapsedMs: number): string | undefined {
  if (seen < concurrency || finished === total) return undefined;
  const left = ((total - finished) * elapsedMs) / seen;
  return `about ${left < HOUR_MS ? duration(left) : `${(left / HOUR_MS).toFixed(1)} h`} left`;
}

/** The status and the counts, failures included. It is green only if there are none. */
export function sweepStatusText(sweep: Sweep): Text {
  const { status, total } = sweep;
  const isFlawed = status === "completed" && sweepFailures(sweep).length > 0;
  const own = isFlawed ? styled(gainedNothing(sweep) ? "red" : "yellow", status) : statusText(status);
  return [own, `: ${total === 0 ? "nothing was pending" : sweepSummary(sweep)}`];
}

export function sweepOutcome(sweep: Sweep): Text[] {
  return [
    ["Sweep ", sweepStatusText(sweep)],
    ...savingsSentences(sweep),
    ...(sweep.error ? [sweep.error.message] : []),
  ];
}
