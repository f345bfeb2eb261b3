import { z } from "zod";
import { Refusal } from "../../base/refusal.ts";
import type { Storage } from "../../platform/platform.ts";
import { childOf } from "../../protocol/children.ts";
import type { Protocol } from "../../protocol/schema.ts";
import { readJournal } from "../../store/journal.ts";
import type { RunRecord } from "../../store/runs.ts";
import { childrenTo } from "../strategy/child.ts";
import type { Subrun } from "../strategy/plan.ts";
import { placeOf } from "../strategy/turns.ts";
import { countsForStatus } from "./account.ts";
import { readSpec } from "./spec.ts";

// A child run has no record. It is read as its root's, with the facts that its own turns give in place of the root's.

/** The id is the root's, since that is where its journals are. */
export type ViewedRun = RunRecord & { child?: Subrun & { input: Record<string, unknown>; startedAt: string } };

/** A slash would not fit in a URL's path. */
const SEPARATOR = "~";

export const runIdSchema = z
  .string()
  .max(640)
  .describe("A run's id. A child run's can be read, but not cancelled, resumed or deleted");

/** The id of the child run that this turn runs. */
export function childRunId(runId: string, turn: string): string {
  return `${runId}/${turn}`.replaceAll("/", SEPARATOR);
}

export function idOf({ id, child }: ViewedRun): string {
  return child ? childRunId(id, child.prefix.slice(0, -1)) : id;
}

export function parentOf(run: ViewedRun): { run: string; turn: string } | undefined {
  const parts = idOf(run).split(SEPARATOR);
  return run.child && { run: parts.slice(0, -1).join(SEPARATOR), turn: parts.at(-1) ?? "" };
}

export function splitRunId(id: string): { rootId: string; caller: string | undefined } {
  const [rootId = "", ...turns] = id.split(SEPARATOR);
  return { rootId, caller: turns.length > 0 ? turns.join("/") : undefined };
}

export async function subrunOf(storage: Storage, run: ViewedRun): Promise<Subrun & { input: Record<string, unknown> }> {
  return run.child ?? { prefix: "", ...(await readSpec(storage, run.spec)) };
}

export async function viewedChild(storage: Storage, root: RunRecord, caller: string): Promise<ViewedRun> {
  const entries = caller.includes("#") ? [] : await readJournal(storage, root.id, caller);
  const [first] = entries;
  const place = placeOf(caller);
  const { protocol } = first?.type === "called" ? await readSpec(storage, root.spec) : { protocol: undefined };
  const parent: Protocol | undefined = protocol && (childrenTo(protocol, place.prefix).at(-1)?.protocol ?? protocol);
  const [node, child] = [parent?.nodes[place.node], parent && childOf(parent, place.node)];
  if (first?.type !== "called" || node?.type !== "protocol" || !child) {
    throw new Refusal("not_found", `${root.id} has begun no child run in the turn "${caller}"`);
  }
  const last = entries.findLast((entry) => countsForStatus(root, entry));
  return {
    ...root,
    protocol: node.protocol,
    revision: node.revision ?? 0,
    summary: undefined,
    child: { prefix: `${caller}/`, protocol: child.protocol, input: first.values, startedAt: first.at },
    ...(last?.type === "result" && { status: "completed", error: undefined, stoppedAt: last.at }),
    ...(last?.type === "failure" && {
      status: "failed",
      error: { code: last.code, message: last.message, node: null },
      stoppedAt: last.at,
    }),
  };
}
