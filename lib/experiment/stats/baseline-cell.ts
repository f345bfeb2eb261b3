import type { CaseChange, CellComparison } from "./baseline-schema.ts";
import { type Bounds, clamp } from "./bounds.ts";
import { type Estimate, pairedInterval, unpairedInterval, unseenShift } from "./mean-interval.ts";
import { ascending, mean } from "./vectors.ts";

/** `sign` is −1 for a metric that is minimized, so that a difference times it is a gain. */
export type Test = { margin: number; sign: 1 | -1; bounds: Bounds; alpha: number };

/** A case's mean in the baseline, the share of its replicates there that had no value, and its values now. */
export type Pair = { id: string; before: number; missing: number; values: (number | null)[] };

/** `pending` counts the runs that it lacks. `isSample` excuses them: they were left out at random. */
export type Progress = { pending: number; isSample: boolean };

/** A spreadsheet keeps 15 digits, and some write fewer. */
const ROUNDING = 1e-9;

export function worstValue({ sign, bounds }: Test): number {
  return sign === 1 ? bounds.least : bounds.most;
}

/** A lost value is the worst one, so that losing it can't help. Where there is no worst, it is dropped. */
function filled(values: (number | null)[], test: Test): number[] {
  return ascending(values.map((value) => value ?? worstValue(test)).filter(Number.isFinite));
}

function changeOf({ id, before: known, missing, values }: Pair, test: Test): CaseChange[] {
  const now = filled(values, test);
  if (now.length === 0) return [];
  const after = mean(now);
  // The baseline's own lost values excuse as many now, so that results never differ from their own export. They
  // never make a gain.
  const worst = worstValue(test);
  const floor = Number.isFinite(worst) ? known + missing * (worst - known) : known;
  const before = clamp({ least: Math.min(floor, known), most: Math.max(floor, known) }, after);
  const isSame = Math.abs(after - before) <= ROUNDING * Math.max(Math.abs(after), Math.abs(before));
  return [{ case: id, before: isSame ? after : before, after }];
}

/** Assumes that the difference holds, and that the interval narrows with the square root of the count. */
function countNeeded(gain: Estimate, n: number, margin: number): number | null {
  const toPass = gain.mean > -margin ? (gain.mean - gain.low) / (gain.mean + margin) : Infinity;
  const toFail = gain.mean < 0 ? (gain.high - gain.mean) / -gain.mean : Infinity;
  const needed = Math.max(n + 1, n * Math.min(toPass, toFail) ** 2);
  if (!(needed < 1e9)) return null;
  const step = 10 ** Math.max(0, Math.floor(Math.log10(needed)) - 1);
  return Math.ceil(needed / step) * step;
}

type Sample = { before: number[]; after: number[]; lost: number; estimate?: Estimate; changes: CaseChange[] };

function judge(sample: Sample, { pending, isSample }: Progress, test: Test): Omit<CellComparison, "cell"> {
  const { before, after, lost, estimate, changes } = sample;
  const { sign, margin } = test;
  const moved = (way: number): CaseChange[] => {
    const size = (change: CaseChange): number => way * (change.after - change.before);
    return changes.filter((each) => size(each) > 0).sort((a, b) => size(b) - size(a) || (a.case < b.case ? -1 : 1));
  };
  const [worse, better] = [moved(-sign), moved(sign)];
  const gain = estimate && (sign === 1 ? estimate : { mean: -estimate.mean, low: -estimate.high, high: -estimate.low });
  const complete =
    gain !== undefined && (pending === 0 || isSample) && (lost === 0 || Number.isFinite(worstValue(test)));
  // That no case got worse is a fact about all the cases. In some of them, it would only be luck.
  const isUnharmed = changes.length > 0 && worse.length === 0 && pending === 0;
  // Without bounds, an interval knows only the changes that were seen, and the runs still pending may hold larger ones.
  const isOpen = pending > 0 && !Number.isFinite(test.bounds.most - test.bounds.least);
  const unseen = isOpen ? unseenShift([...before, ...after], after.length, test.bounds, test.alpha) : 0;
  const isWithin = gain !== undefined && (Math.min(gain.low, gain.mean - unseen) > -margin || isUnharmed);
  const verdict = isWithin && complete ? "no_worse" : !isWithin && gain && gain.high < 0 ? "worse" : "unclear";
  const finite = (value: number | undefined): number | null =>
    value !== undefined && Number.isFinite(value) ? value + 0 : null;
  return {
    verdict,
    n: after.length,
    before: finite(mean(ascending(before))),
    after: finite(mean(ascending(after))),
    difference: finite(estimate?.mean),
    low: finite(estimate?.low),
    high: finite(estimate?.high),
    needed: verdict === "unclear" && complete ? countNeeded(gain, after.length, margin) : null,
    lost,
    pending,
    complete,
    worseCount: worse.length,
    betterCount: better.length,
    worse,
    better,
  };
}

function countLost(values: (number | null)[]): number {
  return values.filter((value) => value === null).length;
}

export function compareCases(pairs: Pair[], progress: Progress, test: Test): Omit<CellComparison, "cell"> {
  const changes = pairs.flatMap((pair) => changeOf(pair, test));
  const [before, after] = [changes.map((each) => each.before), changes.map((each) => each.after)];
  const differences = changes.map((each) => each.after - each.before);
  const estimate = changes.length > 0 ? pairedInterval(differences, test.bounds, test.alpha) : undefined;
  const lost = countLost(pairs.flatMap(({ values }) => values));
  return judge({ before, after, lost, estimate, changes }, progress, test);
}

/** Without cases nothing pairs a run with an earlier one, so the two sets of replicates are independent samples. */
export function compareReplicates(
  before: number[],
  values: (number | null)[],
  progress: Progress,
  test: Test,
): Omit<CellComparison, "cell"> {
  const after = filled(values, test);
  const estimate = after.length > 0 ? unpairedInterval(after, before, test.bounds, test.alpha) : undefined;
  return judge({ before, after, lost: countLost(values), estimate, changes: [] }, progress, test);
}
