import type { SweepRecord } from "../../store/sweeps.ts";
import { addDollars } from "../../store/usage.ts";

type Sample = SweepRecord["sample"];

/** A safety factor on the mean cost. The first jobs may be the cheapest, so it starts high and halves with each. */
const FIRST_MARGIN = 32;
const LAST_MARGIN = 2;

export function withCost(sample: Sample, costUsd: number | null): Sample {
  const totalUsd = addDollars(sample?.totalUsd ?? 0, costUsd);
  return totalUsd === null ? sample : { count: (sample?.count ?? 0) + 1, totalUsd };
}

/**
 * How many jobs may be in flight. Under a cost cap, only as many as the remaining budget should finish; otherwise all
 * could stop part-way, and the money would buy no result. Until one job's cost is known, the limit is one.
 */
export function allowedConcurrency({ concurrency, capUsd, costUsd, sample }: SweepRecord): number {
  // Without a cap, or if costs are unknown or zero, there is nothing to estimate from.
  if (capUsd === undefined || costUsd === null || sample?.totalUsd === 0) return concurrency;
  if (!sample) return 1;
  const margin = Math.max(LAST_MARGIN, FIRST_MARGIN / 2 ** (sample.count - 1));
  const affordable = Math.floor((capUsd - costUsd) / (margin * (sample.totalUsd / sample.count)));
  return Math.max(1, Math.min(concurrency, affordable));
}
