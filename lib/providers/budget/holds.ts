import { randomBytes } from "node:crypto";
import type { Storage } from "../../platform/platform.ts";
import { addHold, type BudgetId, type Hold, readBudget, renewHold, settleHold } from "../../store/budget.ts";
import type { RunRecord } from "../../store/runs.ts";

/**
 * A call renews its hold while it runs. Expiry frees no money, so it can be short: it only tells other calls to stop
 * waiting for a refund from a process that has died.
 */
const HOLD_MS = 15_000;
export const RENEW_HOLD_MS = 5000;

const NANOS_PER_DOLLAR = 1e9;

type Held = { type: "held"; renew(): Promise<void>; settle(costUsd: number | null): Promise<void> };

export type Reservation =
  | Held
  /** The call would fit if other calls' holds were refunded, so try again later. */
  | { type: "wait" }
  | { type: "capped"; cap: Cap; leftUsd: number };

/** A cap, and the code and the setting that its error names. */
export type Cap = BudgetId & { usd: number; code: string; setting: string };

/** Reserves a call's worst-case cost under every cap, so that concurrent calls can't exceed any of them. */
export async function reserve(storage: Storage, caps: Cap[], worstUsd: number): Promise<Reservation> {
  const held: Held[] = [];
  const settle = async (costUsd: number | null): Promise<void> => {
    for (const hold of held) await hold.settle(costUsd);
  };
  for (const cap of caps) {
    const reservation = await reserveUnder(storage, cap, worstUsd).catch((error: unknown) =>
      settle(0).then(() => Promise.reject(error)),
    );
    if (reservation.type !== "held") return settle(0).then(() => reservation);
    held.push(reservation);
  }
  return {
    type: "held",
    settle,
    renew: async (): Promise<void> => void (await Promise.all(held.map((hold) => hold.renew()))),
  };
}

async function reserveUnder(storage: Storage, limit: Cap, worstUsd: number): Promise<Reservation> {
  const cap = Math.floor(limit.usd * NANOS_PER_DOLLAR);
  const expiry = (): number => Date.now() + HOLD_MS;
  const hold: Hold = { id: randomBytes(8).toString("hex"), nanos: toNanos(worstUsd), expiresAt: expiry() };

  if (!(await addHold(storage, limit, hold, cap))) {
    const { committed, holds } = await readBudget(storage, limit);
    // The hold already exists if the write succeeded and only the SDK's retry of it failed.
    if (!holds.some(({ id }) => id === hold.id)) {
      const refundable = holds.reduce((sum, other) => sum + (other.expiresAt > Date.now() ? other.nanos : 0), 0);
      const left = cap - (committed - refundable);
      return left >= hold.nanos
        ? { type: "wait" }
        : { type: "capped", cap: limit, leftUsd: Math.max(0, left) / NANOS_PER_DOLLAR };
    }
  }
  return {
    type: "held",
    renew: (): Promise<void> => renewHold(storage, limit, { ...hold, expiresAt: expiry() }),
    // A call whose cost can't be known is charged its worst case.
    settle: (costUsd: number | null): Promise<void> =>
      settleHold(storage, limit, hold, costUsd === null ? hold.nanos : toNanos(costUsd)),
  };
}

function toNanos(usd: number): number {
  return Math.ceil(usd * NANOS_PER_DOLLAR);
}

/** The cap of a child run, whose turns start with `child`. */
export type ChildCap = { child: string; protocol: string; usd: number };

export function capsOf(run: RunRecord, runCapUsd: number | undefined, childCaps: ChildCap[] = []): Cap[] {
  const { sweep } = run;
  const own = { of: "run", id: run.id, code: "cost_cap" } as const;
  return [
    ...childCaps.map(({ child, protocol, usd }) => ({ ...own, child, usd, setting: `limits.costUsd of ${protocol}` })),
    ...(runCapUsd === undefined ? [] : [{ ...own, usd: runCapUsd, setting: "limits.costUsd" }]),
    ...(sweep?.capUsd === undefined
      ? []
      : [
          {
            of: "sweep" as const,
            id: sweep.id,
            usd: sweep.capUsd,
            code: "sweep_cost_cap",
            setting: "the sweep's costUsd",
          },
        ]),
  ];
}
