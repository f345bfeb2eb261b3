import { nodeOf } from "../../protocol/agent.ts";
import { predecessors, successors, walkOrder } from "../../protocol/graph.ts";
import type { Protocol } from "../../protocol/schema.ts";
import { runTurn } from "../turn/run-turn.ts";
import { runComputation } from "./computation.ts";
import type { Transition } from "./cursor.ts";
import {
  nodeAssignment,
  type StepContext,
  type Strategy,
  type TranscriptContext,
  type TranscriptItem,
  USER,
} from "./strategy.ts";
import { openingItem, outputItems } from "./transcript.ts";

/** `sequential` and `pipeline`: one node after another, in dependency order. */
export const chain: Strategy = {
  machine: "chain",
  firstTurn: (protocol: Protocol): string => walkOrder(protocol)[0] ?? "",

  async step(step: StepContext): Promise<Transition> {
    const id = step.cursor.turn;
    const isAgent = nodeOf(step.protocol, id).type === "agent";
    const transition = isAgent ? await runTurn(step, await nodeAssignment(step, id)) : await runComputation(step);
    const order = walkOrder(step.protocol);
    const next = order[order.indexOf(id) + 1];
    return transition.outcome === "done" && next !== undefined ? { outcome: "next", turn: next } : transition;
  },

  async transcript(context: TranscriptContext): Promise<TranscriptItem[]> {
    return walkOrder(context.protocol).flatMap((id) => {
      const receivers = successors(context.protocol, id);
      const sent = outputItems(context, id, receivers.length > 0 ? receivers : [USER], "handoff");
      const isPrompted =
        predecessors(context.protocol, id).length === 0 && nodeOf(context.protocol, id).type === "agent";
      return isPrompted ? [openingItem(context, id), ...sent] : sent;
    });
  },
};
