export interface Ranking {
  rocAuc: number;
  averagePrecision: number;
}

/**
 * How well `scores` put the positive rows first. Rows with equal scores cross the threshold together, so their order
 * never matters. Both figures are NaN unless there are positive and negative rows.
 */
export function rankingOf(scores: Float64Array, isPositive: (row: number) => boolean): Ranking {
  const descending = (positive: boolean): Float64Array =>
    scores
      .filter((_, row) => isPositive(row) === positive)
      .sort()
      .reverse();
  const positives = descending(true);
  const negatives = descending(false);
  if (positives.length === 0 || negatives.length === 0 || scores.some(Number.isNaN)) {
    return { rocAuc: Number.NaN, averagePrecision: Number.NaN };
  }

  let hits = 0;
  let negativesAbove = 0;
  let pairsInOrder = 0;
  let precisions = 0;
  while (hits < positives.length) {
    const threshold = positives[hits] ?? 0;
    const before = hits;
    while (positives[hits] === threshold) hits++;
    while ((negatives[negativesAbove] ?? threshold) > threshold) negativesAbove++;
    let negativesAtOrAbove = negativesAbove;
    while (negatives[negativesAtOrAbove] === threshold) negativesAtOrAbove++;
    // A tied pair counts as half in order.
    pairsInOrder += (hits - before) * (negatives.length - (negativesAbove + negativesAtOrAbove) / 2);
    precisions += ((hits - before) * hits) / (hits + negativesAtOrAbove);
  }
  return {
    rocAuc: pairsInOrder / (positives.length * negatives.length),
    averagePrecision: precisions / positives.length,
  };
}
