import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import { cachedReader } from "../store/body.ts";
import { ledgerEntrySchema } from "../store/ledgers.ts";
import { triageResults } from "../store/outcomes.ts";
import type { RunRecord } from "../store/runs.ts";
import { type Backlog, backlogSchema, type Story } from "./schema.ts";

const specSchema = z.object({
  backlog: backlogSchema,
  /** The ledger entries that a triage must classify. */
  entries: z.array(ledgerEntrySchema),
});

/** The run's own copy of its backlog, taken when it starts. */
export type BacklogSpec = z.infer<typeof specSchema>;

export const readBacklogSpec = cachedReader(specSchema);

/** The prompt, the tool and verification all use this. No person asked for a bundle, so it may leave them no work. */
export function mayPark(backlog: Backlog, run: Pick<RunRecord, "backlog">): boolean {
  return backlog.operator.enabled && run.backlog?.action !== "triage";
}

/** What a run works through: the file's stories, or a triage's bundles. Undefined until those are known. */
export async function storiesOf(storage: Storage, run: RunRecord, backlog: Backlog): Promise<Story[] | undefined> {
  if (run.backlog?.action !== "triage") return backlog.stories;
  const triage = await triageResults.get(storage, run.id);
  return triage?.bundles.map((bundle) => ({
    ...bundle,
    dependsOn: [],
    verify: [],
    status: "ready_for_dev",
    actions: [],
  }));
}
