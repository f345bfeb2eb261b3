import fc from "fast-check";
import { expect, test } from "vitest";
import { ancestors, predecessors, successors, walkOrder } from "../../lib/protocol/graph.ts";
import { validateProtocol } from "../../lib/protocol/validate.ts";
import { agents, CONTEXT, draft, protocolOf, SEEDED } from "./drafts.ts";

const IDS = ["a", "b", "c", "constructor"];
const anyEdges = fc.array(fc.tuple(fc.constantFrom(...IDS), fc.constantFrom(...IDS)), { maxLength: 5 });

function orderings(ids: string[]): string[][] {
  if (ids.length === 0) return [[]];
  return ids.flatMap((id) => orderings(ids.filter((other) => other !== id)).map((rest) => [id, ...rest]));
}

function isValid(strategy: string, edges: string[][]): boolean {
  const document = draft({ strategy, nodes: agents(...IDS), edges });
  return validateProtocol(document, CONTEXT).problems.length === 0;
}

test("neighbours come once each in edge order, and ancestors in walk order", () => {
  const protocol = protocolOf({ nodes: agents(..."dcba"), edges: [[..."abd"], [..."acd"], [..."ab"]] });
  expect(predecessors(protocol, "d")).toEqual([..."bc"]);
  expect(successors(protocol, "a")).toEqual([..."bc"]);
  expect(ancestors(protocol, "d")).toEqual([..."acb"]);
});

test("validity and walk order agree with a search through every ordering", () => {
  fc.assert(
    fc.property(anyEdges, (edges) => {
      const forward = orderings(IDS).filter((ids) => edges.every(([a, b]) => ids.indexOf(a) < ids.indexOf(b)));
      const feeders = new Set(edges.map(([from]) => from));
      const isPipeline = forward.length > 0 && feeders.size === IDS.length - 1;
      const isChain = forward.length === 1 && new Set(edges.map(String)).size === IDS.length - 1;
      expect([isValid("pipeline", edges), isValid("sequential", edges)]).toEqual([isPipeline, isChain]);

      const order = walkOrder(protocolOf({ nodes: agents(...IDS), edges }));
      expect(order.toSorted()).toEqual(IDS);
      expect(order).toEqual(forward[0] ?? order);
    }),
    { ...SEEDED, numRuns: 1500 },
  );
});
