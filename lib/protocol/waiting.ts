import { advice, quote } from "../base/phrases.ts";
import { type Problem, pathOf } from "../base/problem.ts";
import type { Ask } from "../store/asks.ts";
import { agentNodes } from "./agent.ts";
import { covers, guardOf } from "./approvals.ts";
import { withDescendants } from "./children.ts";
import { neighbours } from "./graph.ts";
import { perProtocol } from "./per-protocol.ts";
import type { Subject } from "./salvage.ts";
import type { Protocol, ProtocolNode } from "./schema.ts";

/** A kind of request that a node can make. An approval's `tool` may be `<connection>/*`. */
export type Wait = Pick<Ask, "kind" | "tool"> & { node: string; of: ProtocolNode };

function waitsOfNode(of: ProtocolNode): Pick<Ask, "kind" | "tool">[] {
  if (of.type === "person") return [{ kind: "form" }];
  if (of.type === "tool") return of.approve ? [{ kind: "approval", tool: of.tool }] : [];
  if (of.type !== "agent") return [];
  const approvals = (of.approve ?? []).map((guard) => ({ kind: "approval" as const, tool: guardOf(guard).tool }));
  return of.mayAsk ? [...approvals, { kind: "question" }] : approvals;
}

/** Every way in which a run, or one of its child runs, can come to wait for a person. */
export const waitsOf = perProtocol((protocol: Protocol): Wait[] =>
  withDescendants(protocol)
    .flatMap(({ nodes }) => Object.entries(nodes))
    .flatMap(([node, of]) => waitsOfNode(of).map((wait) => ({ ...wait, node, of }))),
);

export function mayWait(protocol: Protocol): boolean {
  return waitsOf(protocol).length > 0;
}

/** A guard that matched nothing would let every call through, so one that can't match is refused. */
export function* waitingProblems({ protocol, lost }: Subject): Generator<Problem> {
  for (const [id, { approve = [], tools, mayAsk }] of agentNodes(protocol)) {
    for (const [index, guard] of lost.has(pathOf("nodes", id, "tools")) ? [] : approve.entries()) {
      const { tool } = guardOf(guard);
      if (tools.some((granted) => covers(granted, tool) || covers(tool, granted))) continue;
      const message = `${quote(tool)} is not among this node's tools; ${advice(tool, tools, "tools")}`;
      yield { path: pathOf("nodes", id, "approve", index), message };
    }
    if (
      mayAsk &&
      protocol.strategy === "peer" &&
      neighbours(protocol, id).some((peer) => peer.toLowerCase() === "person")
    ) {
      yield {
        path: pathOf("nodes", id, "mayAsk"),
        message: "grants ask_person, which already asks the peer person; rename that node",
      };
    }
  }
}
