import { mostItems } from "./bounds.ts";
import { describeCondition } from "./conditions.ts";
import type { ProtocolNode } from "./schema.ts";

export type FlowDescription = { when?: string; each?: string; loop?: string; loopTo?: string };

function atMost(amount: number, noun: string, plural: string): string {
  return `at most ${amount.toLocaleString("en-US")} ${amount === 1 ? noun : plural}`;
}

/** A node's `when`, `each` and `loop` as phrases, with their bounds. */
export function describeFlow(node: ProtocolNode): FlowDescription {
  const { when, each, loop } = node;
  return {
    when: when && describeCondition(when),
    each: each && `${each}, ${atMost(mostItems(node), "item", "items")}`,
    loop: loop && `${atMost(loop.max, "pass", "passes")}, while ${describeCondition(loop.while)}`,
    loopTo: loop?.to,
  };
}
