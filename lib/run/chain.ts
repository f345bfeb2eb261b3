import type { Platform } from "../platform/platform.ts";
import { assemble, sourcesOf } from "../prompt/assemble.ts";
import { assembleReview } from "../prompt/critic.ts";
import { agentOf } from "../protocol/agent.ts";
import { walkOrder } from "../protocol/graph.ts";
import { readRunAndJournal } from "../store/journal.ts";
import type { Assignment } from "../turn/decide.ts";
import { isCurrent } from "../turn/watch.ts";
import { type Invocation, workTurn } from "../turn/work.ts";
import { type Cursor, moved } from "./cursor.ts";
import { markRunning } from "./execution.ts";
import { readResults } from "./results.ts";
import { readSpec } from "./spec.ts";

/** One task of the chain machine: works on the cursor's node, and says where the machine should go next. */
export async function stepChain(platform: Platform, cursor: Cursor, invocation: Invocation): Promise<Cursor> {
  const id = cursor.turn;
  const { run: stored, journal } = await readRunAndJournal(platform, cursor.runId, id);
  const run = stored?.status === "pending" ? await markRunning(platform, cursor) : stored;
  if (!isCurrent(run, cursor.epoch)) return moved(cursor, { outcome: "stopped" });
  const { protocol, input } = await readSpec(platform, run.spec);

  if (journal.entries.at(-1)?.type !== "result") {
    const sources = { input, outputs: await readResults(platform, run.id, sourcesOf(protocol, id)) };
    const assignment: Assignment = {
      agent: agentOf(protocol, id),
      task: () => assemble(protocol, id, sources),
      review: (task, answer) => assembleReview(protocol, id, sources, task, answer),
    };
    const outcome = await workTurn(platform, run, journal, assignment, invocation);
    if (outcome.outcome !== "done") return moved(cursor, outcome);
  }

  const order = walkOrder(protocol);
  const next = order[order.indexOf(id) + 1];
  return moved(cursor, next === undefined ? { outcome: "done" } : { outcome: "next", turn: next });
}
