import type { SweepRecord } from "../../store/sweeps.ts";
import { addDollars } from "../../store/usage.ts";

type Sample = SweepRecord["sample"];

/** The first costs may all be the cheapest cell's, so the margin starts wide. It halves with each further one. */
const FIRST_MARGIN = 32;
const LAST_MARGIN = 2;

export function withCost(sample: Sample, costUsd: number | null): Sample {
  const totalUsd = addDollars(sample?.totalUsd ?? 0, costUsd);
  return totalUsd === null ? sample : { count: (sample?.count ?? 0) + 1, totalUsd };
}

/**
 * How many jobs may be in flight: under a cap, only as many as the money that is left should see to their end.
 * Otherwise all would stop part-way at once, and the cap would buy no result. With no cost to go by, that is one.
 */
export function allowedConcurrency({ concurrency, capUsd, costUsd, sample }: SweepRecord): number {
  // A provider that reports no usage will never give a cost to go by.
  if (capUsd === undefined || costUsd === null || sample?.totalUsd === 0) return concurrency;
  if (!sample) return 1;
  const margin = Math.max(LAST_MARGIN, FIRST_MARGIN / 2 ** (sample.count - 1));
  const affordable = Math.floor((capUsd - costUsd) / (margin * (sample.totalUsd / sample.count)));
  return Math.max(1, Math.min(concurrency, affordable));
}
