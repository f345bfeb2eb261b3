import type { Schemas } from "../../client/index.ts";
import { cost, count, duration } from "./quantities.ts";
import { statusText } from "./run.ts";
import type { Text } from "./text.ts";

export type Sweep = Schemas["Sweep"];

const HOUR_MS = 3_600_000;

export function sweepSummary({ finished, total, failed, unfinished, costUsd, capUsd }: Sweep): string {
  const spend = capUsd === null ? cost(costUsd) : `${cost(costUsd)} of ${cost(capUsd)}`;
  const runs = `${finished.toLocaleString("en-US")} of ${count(total, "run")}`;
  const others = [failed > 0 && `${failed} failed`, unfinished > 0 && `${unfinished} cut short`];
  return [runs, ...others.filter(Boolean), spend].join(", ");
}

/** Extrapolates from the runs seen to finish. Concurrent runs end together, so it waits for one full batch. */
export function timeLeft({ total, finished, concurrency }: Sweep, seen: number, elapsedMs: number): string | undefined {
  if (seen < concurrency || finished === total) return undefined;
  const left = ((total - finished) * elapsedMs) / seen;
  return `about ${left < HOUR_MS ? duration(left) : `${(left / HOUR_MS).toFixed(1)} h`} left`;
}

export function sweepOutcome(sweep: Sweep): Text[] {
  const summary = sweep.total === 0 ? "nothing was pending" : sweepSummary(sweep);
  return [["Sweep ", statusText(sweep.status), `: ${summary}`], ...(sweep.error ? [sweep.error.message] : [])];
}
