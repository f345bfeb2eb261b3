import fc from "fast-check";
import { expect, test } from "vitest";
import { neighbours } from "../../lib/protocol/graph.ts";
import { answeringNodes } from "../../lib/protocol/outputs.ts";
import { leadOf } from "../../lib/protocol/peers.ts";
import { anyTeam, feeds, joinedTo, keysOf, type Team } from "./any-team.ts";
import { faults, protocolOf, SEEDED, warnings, wired } from "./drafts.ts";

const lead = { prompt: "Go", lead: true };

function mayLead(team: Team, id: string): boolean {
  if (team.edges.some(([a, b]) => a === b) || joinedTo(team, id).length === 0) return false;
  if (team.marked.length > 0) return team.marked.join() === id;
  const isFed = (to: string): boolean => team.ids.some((from) => feeds(team, from, to));
  return !isFed(id) && team.edges.flat().every((other) => other === id || isFed(other));
}

function reaches(team: Team, from: string, to: string, asks: number): boolean {
  return from === to || (asks > 0 && joinedTo(team, from).some((next) => reaches(team, next, to, asks - 1)));
}

test("validity, the lead, peers and reach agree with a search through every chain of questions", () => {
  const seen = new Set<string>();
  fc.assert(
    fc.property(anyTeam, fc.integer({ min: 1, max: 4 }), (team, peerDepth) => {
      const keys = { ...keysOf("peer", team), limits: { peerDepth } };
      const protocol = protocolOf(keys);
      const expected = team.ids.find((id) => mayLead(team, id));
      expect(faults(keys).length === 0).toBe(expected !== undefined);
      for (const id of team.ids) expect(neighbours(protocol, id)).toEqual(joinedTo(team, id));
      if (expected === undefined) return void seen.add("invalid");

      expect([leadOf(protocol), ...answeringNodes(protocol)]).toEqual([expected, expected]);
      const unreached = team.ids.filter((id) => !reaches(team, expected, id, peerDepth));
      expect(warnings(keys).map((line) => line.split(":")[0])).toEqual(unreached.map((id) => `nodes.${id}`));
      seen.add(`all reached: ${unreached.length === 0}`);
    }),
    { ...SEEDED, numRuns: 1500 },
  );
  expect(seen.size).toBe(3);
});

test.each([
  ["abc", "abca", {}, "edges: edges lead to each of a, b, c, so none is the lead; mark one with lead: true"],
  ["abc", "ac bc", {}, "edges: any of a, b could be the lead"],
  ["ab", "ab", { a: lead, b: lead }, "nodes.b.lead: a, b are each marked as the lead"],
  ["abc", "bc", { a: lead }, "edges: the lead a has no peers"],
  ["ab", "", {}, "edges: there is no lead with peers"],
  ["ab", "aab", {}, "edges.0.1: this edge joins a to itself"],
  ["ab", "ba", { a: { lead: true } }, "nodes.a.prompt: is required of the lead"],
  ["ab", "ab", { b: { prompt: "{{node:a}}" } }, "nodes.b.prompt: peers can refer only to inputs"],
  ["ab", "ab", { b: { system: "{{previous}}" } }, "nodes.b.system: peers can refer only to inputs"],
])("the nodes %s with the edges %j and %j are refused by name", (ids, edges, nodes, fault) => {
  expect(faults(wired("peer", ids, edges, nodes))).toEqual([expect.stringContaining(fault)]);
});

test("a draft without a single lead has none", () => {
  expect(() => leadOf(protocolOf(wired("peer", "ab", "aba")))).toThrow("no single lead");
});

test("a peer needs no prompt, even if no edge leads to it", () => {
  expect(faults(wired("peer", "ab", "ba", { a: lead, b: {} }))).toEqual([]);
});

test("a node that is never asked, and a critic that never runs, are only warnings", () => {
  const team = wired("peer", "abcdx", "abcd", { a: { ...lead, critic: {} }, b: { critic: {} } });
  expect(faults(team)).toEqual([]);
  expect(warnings(team)).toEqual([
    "nodes.b.critic: never runs: among peers, only the lead's final answer is reviewed",
    "nodes.d: is never asked: reaching it from a needs limits.peerDepth of at least 3",
    "nodes.x: is never asked: no edges connect it to the lead, a",
  ]);
  expect(warnings({ ...wired("peer", "ab", "ab"), limits: { peerCalls: 0 } })).toEqual([
    expect.stringContaining("needs limits.peerCalls of at least 1"),
  ]);
});
