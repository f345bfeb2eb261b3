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
    const move = isAgent ? await runTurn(step, await nodeAssignment(step, id)) : await runComputation(step);
    const order = walkOrder(step.protocol);
    const next = order[order.indexOf(id) + 1];
    return move.outcome === "done" && next !== undefined ? { outcome: "next", turn: next } : move;
  },

  async transcript(past: TranscriptContext): Promise<TranscriptItem[]> {
    return walkOrder(past.protocol).flatMap((id) => {
      const receivers = successors(past.protocol, id);
      const sent = outputItems(past, id, receivers.length > 0 ? receivers : [USER], "handoff");
      const isPrompted = predecessors(past.protocol, id).length === 0 && nodeOf(past.protocol, id).type === "agent";
      return isPrompted ? [openingItem(past, id), ...sent] : sent;
    });
  },
};
