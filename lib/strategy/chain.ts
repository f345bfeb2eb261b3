import { predecessors, successors, walkOrder } from "../protocol/graph.ts";
import type { Protocol } from "../protocol/schema.ts";
import { workTurn } from "../turn/work.ts";
import type { Move } from "./cursor.ts";
import { openingSlot, outputSlots } from "./slots.ts";
import { nodeAssignment, type Past, type Slot, type Step, type Strategy, USER } from "./strategy.ts";

/** `sequential` and `pipeline`: one node after another, in dependency order. */
export const chain: Strategy = {
  machine: "chain",
  firstTurn: (protocol: Protocol): string => walkOrder(protocol)[0] ?? "",

  async step(step: Step): Promise<Move> {
    const id = step.cursor.turn;
    const move = await workTurn(step, await nodeAssignment(step, id));
    const order = walkOrder(step.protocol);
    const next = order[order.indexOf(id) + 1];
    return move.outcome === "done" && next !== undefined ? { outcome: "next", turn: next } : move;
  },

  async transcript(past: Past): Promise<Slot[]> {
    return walkOrder(past.protocol).flatMap((id) => {
      const receivers = successors(past.protocol, id);
      const sent = outputSlots(past, id, receivers.length > 0 ? receivers : [USER], "handoff");
      return predecessors(past.protocol, id).length > 0 ? sent : [openingSlot(past, id), ...sent];
    });
  },
};
