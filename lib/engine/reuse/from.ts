import { ancestors, closingSteps, leadsTo } from "../../protocol/graph.ts";
import { loopsAround } from "../../protocol/loops.ts";
import { roleOf, sendersOf } from "../../protocol/roles.ts";
import type { Protocol } from "../../protocol/schema.ts";
import { placeOf, purposeOf } from "../strategy/turns.ts";

/**
 * Whether a turn is one of `from`'s, or comes after one and could be affected by it. `asked` are the peers that have
 * been asked something so far.
 */
export function follows(protocol: Protocol, from: string, turn: string, asked: readonly string[]): boolean {
  const [outermost = ""] = turn.split("/");
  const { node, passes } = placeOf(outermost);
  if (node === from) return true;
  if (closingSteps(protocol).includes(node)) return ancestors(protocol, node).includes(from);
  if (protocol.strategy === "peer") return roleOf(protocol, from) === "lead" || asked.includes(from);
  if (protocol.strategy === "supervisor") {
    return purposeOf(outermost) !== "brief" && sendersOf(protocol, node).includes(from);
  }
  const own = loopsAround(protocol, node);
  // A later pass follows every node of its loop, and so does whatever reads the loop's last pass.
  const followsLoop = loopsAround(protocol, from).some((loop, depth) =>
    own[depth] === loop ? passes[depth] !== 1 : leadsTo(protocol, loop.to, node),
  );
  return followsLoop || leadsTo(protocol, from, node);
}
