import { clip, quote } from "../base/phrases.ts";
import { type Problem, pathOf } from "../base/problem.ts";
import { agentNodes, listedDatasets, nodeOf } from "./agent.ts";
import { childOf, withDescendants } from "./children.ts";
import { itemConcurrency, nodeConcurrency } from "./concurrency.ts";
import { datasetsOf } from "./datasets.ts";
import { leadsTo } from "./graph.ts";
import type { Protocol } from "./schema.ts";
import { stagePlan } from "./stages.ts";

// A run has one slot for each dataset, which its items, branches and child runs all share.

function ownWrites(protocol: Protocol): string[] {
  return agentNodes(protocol).flatMap(([, { datasets }]) => datasets);
}

/** Any agent that lists a dataset may write it. */
export function datasetsWrittenBy(protocol: Protocol, id: string): string[] {
  const [node, child] = [nodeOf(protocol, id), childOf(protocol, id)];
  if (child) return withDescendants(child.protocol).flatMap(ownWrites);
  return node.type === "agent" ? node.datasets : [];
}

function datasetsUsedBy(protocol: Protocol, id: string): string[] {
  const child = childOf(protocol, id);
  return child ? datasetsOf(child.protocol) : listedDatasets(nodeOf(protocol, id));
}

export function* sharedSlotProblems(protocol: Protocol): Generator<Problem> {
  const users = Object.keys(protocol.nodes).filter((id) => datasetsUsedBy(protocol, id).length > 0);
  const reported = new Set<string>();
  for (const id of users) {
    const [node, written] = [nodeOf(protocol, id), datasetsWrittenBy(protocol, id)];
    if (written[0] !== undefined && itemConcurrency(node) > 1) {
      const message = `its items could write ${quote(written[0])} at the same time; add concurrency: 1`;
      yield { path: pathOf("nodes", id, "each"), message };
    }
    for (const other of nodeConcurrency(protocol) > 1 && !reported.has(id) ? users : []) {
      const shared = datasetsUsedBy(protocol, other).find((name) => written.includes(name));
      if (shared === undefined || other === id || leadsTo(protocol, id, other) || leadsTo(protocol, other, id))
        continue;
      reported.add(other);
      const cause = `${clip(id)} could write ${quote(shared)} while ${clip(other)} uses it`;
      yield {
        path: pathOf("nodes", id, node.type === "protocol" ? "protocol" : "datasets"),
        message: `${cause}; lead one into the other, or set pipeline.maxConcurrency to 1`,
      };
      break;
    }
  }
  if (protocol.children) yield* planProblems(protocol, users);
}

/** A slot's versions are named by one plan of stages, so all who write it must have the same. */
function* planProblems(protocol: Protocol, users: string[]): Generator<Problem> {
  const writers = new Map(ownWrites(protocol).map((name) => [name, protocol]));
  const planOf = (owner: Protocol): string => JSON.stringify(stagePlan(owner));
  for (const id of users) {
    const child = childOf(protocol, id)?.protocol;
    for (const writer of child ? withDescendants(child) : []) {
      for (const name of new Set(ownWrites(writer))) {
        const first = writers.get(name) ?? writer;
        writers.set(name, first);
        if (planOf(first) === planOf(writer)) continue;
        const message = `${first.name} and ${writer.name} both write ${quote(name)}, so they must declare the same stages`;
        yield { path: pathOf("nodes", id, "protocol"), message };
      }
    }
  }
}
