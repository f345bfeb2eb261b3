import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import { KEYS } from "./layout.ts";
import { FORMAT, formatSchema, getRecord, overwriteRecord } from "./record.ts";

// A turn's heartbeat while it runs a tool that must not be repeated.

const leaseSchema = z.object({ format: formatSchema, renewedAt: z.number() });

export function renewLease({ table }: Storage, runId: string, turn: string): Promise<void> {
  return overwriteRecord(table, { ...KEYS.lease(runId, turn), format: FORMAT, renewedAt: Date.now() });
}

export async function leaseRenewedAt({ table }: Storage, runId: string, turn: string): Promise<number> {
  return (await getRecord(table, KEYS.lease(runId, turn), leaseSchema))?.renewedAt ?? 0;
}
