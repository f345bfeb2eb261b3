/** DynamoDB refuses a number that is nearer to zero than this. */
const SMALLEST = 1e-130;

/** Clamps a number from outside to what an item can hold. The SDK refuses any past 2^53. */
export function storableNumber(value: number): number {
  if (Math.abs(value) < SMALLEST) return 0;
  return Math.max(Number.MIN_SAFE_INTEGER, Math.min(value, Number.MAX_SAFE_INTEGER));
}
