import { randomBytes } from "node:crypto";
import type { Storage } from "../platform/platform.ts";
import { addHold, type Hold, readBudget, renewHold, settleHold } from "../store/budget.ts";

/**
 * A call renews its hold while it lasts. Expiry frees no money, so it can be quick: it only tells other calls to stop
 * waiting for a refund that a dead process will never make.
 */
const HOLD_MS = 15_000;
export const RENEW_HOLD_MS = 5000;

const NANOS_PER_DOLLAR = 1e9;

export type Reservation =
  | { type: "held"; renew(): Promise<void>; settle(costUsd: number | null): Promise<void> }
  /** Other calls' holds are in the way, and may yet be refunded. */
  | { type: "wait" }
  | { type: "capped"; leftUsd: number };

/** Sets a call's worst case aside before it is made, so that no number of calls at once can pass the cap. */
export async function reserve(storage: Storage, runId: string, capUsd: number, worstUsd: number): Promise<Reservation> {
  const cap = Math.floor(capUsd * NANOS_PER_DOLLAR);
  const fresh = (): number => Date.now() + HOLD_MS;
  const hold: Hold = { id: randomBytes(8).toString("hex"), nanos: toNanos(worstUsd), expiresAt: fresh() };

  if (!(await addHold(storage, runId, hold, cap))) {
    const { committed, holds } = await readBudget(storage, runId);
    // It is there if the write had landed, and failed only when the SDK sent it again.
    if (!holds.some(({ id }) => id === hold.id)) {
      const refundable = holds.reduce((sum, other) => sum + (other.expiresAt > Date.now() ? other.nanos : 0), 0);
      const left = cap - (committed - refundable);
      return left >= hold.nanos ? { type: "wait" } : { type: "capped", leftUsd: Math.max(0, left) / NANOS_PER_DOLLAR };
    }
  }
  return {
    type: "held",
    renew: (): Promise<void> => renewHold(storage, runId, { ...hold, expiresAt: fresh() }),
    // A call whose cost can't be known is charged its worst case.
    settle: (costUsd: number | null): Promise<void> =>
      settleHold(storage, runId, hold, costUsd === null ? hold.nanos : toNanos(costUsd)),
  };
}

function toNanos(usd: number): number {
  return Math.ceil(usd * NANOS_PER_DOLLAR);
}
