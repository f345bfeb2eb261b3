import type { RunKind } from "../engine/run/kind.ts";
import { USER } from "../engine/strategy/strategy.ts";
import { openingItem, outputItems } from "../engine/strategy/transcript.ts";
import { inOrderBegun, pageSummariesByTurn } from "../engine/strategy/turns.ts";
import { backlogEnding } from "./ending.ts";
import { holdBacklog } from "./hold.ts";
import { stepBacklog } from "./step.ts";
import { summarizeBacklogRun } from "./summary.ts";

/** A story's park belongs to its backlog and outlives the run, so there are no `parkedTurns`. */
export const backlogKind: RunKind = {
  entry: async () => ({ machine: "backlog", turn: "" }),
  step: stepBacklog,
  summarize: summarizeBacklogRun,
  conclude: backlogEnding,
  async transcript(storage, run) {
    const turns = await pageSummariesByTurn(storage, run.id);
    const context = { storage, runId: run.id, begun: turns };
    return inOrderBegun(turns).flatMap(([turn]) => [
      openingItem(context, turn),
      ...outputItems(context, turn, [USER], "report"),
    ]);
  },
  async beforeResume(storage, run) {
    // A paused run still has the hold. A failed one has lost it.
    if (run.backlog && run.status === "failed") await holdBacklog(storage, run.backlog.name, run.id);
    return { isNewRound: true };
  },
};
