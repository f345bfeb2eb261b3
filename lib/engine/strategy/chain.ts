import { nodeOf } from "../../protocol/agent.ts";
import { predecessors, successors, walkOrder } from "../../protocol/graph.ts";
import type { Protocol } from "../../protocol/schema.ts";
import { workTurn } from "../turn/work.ts";
import { workComputation } from "./computation.ts";
import type { Move } from "./cursor.ts";
import { openingSlot, outputSlots } from "./slots.ts";
import { nodeAssignment, type Past, type Slot, type Step, type Strategy, USER } from "./strategy.ts";

/** `sequential` and `pipeline`: one node after another, in dependency order. */
export const chain: Strategy = {
  machine: "chain",
  firstTurn: (protocol: Protocol): string => walkOrder(protocol)[0] ?? "",

  async step(step: Step): Promise<Move> {
    const id = step.cursor.turn;
    const isAgent = nodeOf(step.protocol, id).type === "agent";
    const move = isAgent ? await workTurn(step, await nodeAssignment(step, id)) : await workComputation(step);
    const order = walkOrder(step.protocol);
    const next = order[order.indexOf(id) + 1];
    return move.outcome === "done" && next !== undefined ? { outcome: "next", turn: next } : move;
  },

  async transcript(past: Past): Promise<Slot[]> {
    return walkOrder(past.protocol).flatMap((id) => {
      const receivers = successors(past.protocol, id);
      const sent = outputSlots(past, id, receivers.length > 0 ? receivers : [USER], "handoff");
      const isPrompted = predecessors(past.protocol, id).length === 0 && nodeOf(past.protocol, id).type === "agent";
      return isPrompted ? [openingSlot(past, id), ...sent] : sent;
    });
  },
};
