import fc from "fast-check";
import { expect, test } from "vitest";
import { answeringNodes, runFields } from "../../lib/protocol/outputs.ts";
import { type SupervisorRoles, supervisorRoles } from "../../lib/protocol/supervisor-roles.ts";
import { anyTeam, feeds, joinedTo, keysOf, type Team } from "./any-team.ts";
import { agents, faults, protocolOf, SEEDED, warnings, wired } from "./drafts.ts";

const lead = { prompt: "Go", lead: true };

function maySupervise(team: Team, id: string): boolean {
  if (team.marked.length > 0) return team.marked.join() === id;
  const unfed = team.ids.filter((to) => !team.ids.some((from) => feeds(team, from, to)));
  if (unfed.length > 0) return unfed.join() === id;
  const fanOut = (from: string): number => team.ids.filter((to) => feeds(team, from, to)).length;
  return team.ids.every((other) => other === id || fanOut(other) < fanOut(id));
}

function fits(team: Team, { supervisor, workers, reviewer }: SupervisorRoles): boolean {
  if (team.edges.some(([a, b]) => a === b || (workers.includes(a) && workers.includes(b)))) return false;
  if (workers.length === 0 || !workers.every((id) => feeds(team, supervisor, id))) return false;
  if (reviewer === undefined) return true;
  const witnesses = feeds(team, supervisor, reviewer)
    ? workers.filter((id) => feeds(team, id, reviewer))
    : joinedTo(team, reviewer);
  return witnesses.length >= 2;
}

/** Tries every way of handing out the roles. */
function readings(team: Team): SupervisorRoles[] {
  const casts = team.ids.flatMap((supervisor) => {
    const rest = team.ids.filter((id) => id !== supervisor);
    const reviewed = rest.map((reviewer) => ({ supervisor, reviewer, workers: rest.filter((id) => id !== reviewer) }));
    return [{ supervisor, workers: rest }, ...reviewed];
  });
  return casts.filter((roles) => maySupervise(team, roles.supervisor) && fits(team, roles));
}

test("validity and roles agree with a search through every way of handing the roles out", () => {
  const seen = new Set<string>();
  fc.assert(
    fc.property(anyTeam, (team) => {
      const keys = keysOf("supervisor", team);
      const [roles, ...rivals] = readings(team);
      expect(rivals).toEqual([]);
      expect(faults(keys).length === 0).toBe(roles !== undefined);
      if (roles) expect(supervisorRoles(protocolOf(keys))).toEqual(roles);
      seen.add(
        roles?.reviewer ? `reviewer fed: ${feeds(team, roles.supervisor, roles.reviewer)}` : `valid: ${!!roles}`,
      );
    }),
    { ...SEEDED, numRuns: 3000 },
  );
  expect(seen.size).toBe(4);
});

test.each([
  ["the workers feed it", "sbr sar"],
  ["it feeds the supervisor in a loop", "sars sbr"],
  ["it is joined to one worker and the supervisor", "sars sb"],
  ["the supervisor feeds it too", "sar sbr sr"],
  ["the workers have edges back", "sas sbs ar br sr"],
])("the reviewer is found when %s", (_, edges) => {
  const roles = supervisorRoles(protocolOf(wired("supervisor", "rabs", edges)));
  expect(roles).toEqual({ supervisor: "s", workers: ["a", "b"], reviewer: "r" });
});

test.each([
  ["sab", "sa ba", {}, "edges: any of s, b could be the supervisor; mark one with lead: true"],
  ["sa", "sas", {}, "edges: any of s, a could be the supervisor"],
  ["sa", "sa", { s: lead, a: lead }, "nodes.a.lead: s, a are each marked as the lead"],
  ["s", "", {}, "edges: there is no supervisor with workers"],
  ["s", "", { s: lead }, "edges: the supervisor s has no workers"],
  [
    "sab",
    "sab sb",
    {},
    "edges.0.2: a and b are both workers, which never talk; remove this edge, or use strategy: peer",
  ],
  ["sa", "saa", {}, "edges.0.2: this edge joins a to itself"],
  ["sax", "sa", {}, "nodes.x: x has no role"],
  ["sax", "sax", {}, "nodes.x: x has no role"],
  ["sabqr", "saq sbq ar br", {}, "nodes.r: only one of q, r can be the reviewer"],
])("the nodes %s with the edges %j are refused by name", (ids, edges, nodes, fault) => {
  expect(faults(wired("supervisor", ids, edges, nodes))).toEqual([expect.stringContaining(fault)]);
});

test("a wiring that leaves a role in doubt has no roles", () => {
  expect(() => supervisorRoles(protocolOf(wired("supervisor", "sab", "sab sb")))).toThrow("not wired");
});

test("a supervisor may have 100 workers, and not 101", () => {
  const team = (size: number): Record<string, unknown> => {
    const workers = Array.from({ length: size }, (_, n) => `w${n}`);
    return { strategy: "supervisor", nodes: agents("s", "r", ...workers), edges: workers.map((id) => ["s", id, "r"]) };
  };
  expect(faults(team(100))).toEqual([]);
  expect(faults(team(101))).toEqual(["edges: the supervisor s has 101 workers, and may have at most 100"]);
});

function referring(id: string, prompt: string): string[] {
  const output = { n: "int" };
  const nodes = { s: { output }, b: { output }, [id]: { output, prompt } };
  return faults(wired("supervisor", "sabr", "sar sb rs", nodes));
}

test("a worker sees the brief, and the reviewer every worker, joined to it or not", () => {
  expect(referring("a", "{{node:s}} {{previous}}")).toEqual([]);
  expect(referring("r", "{{node:s}} {{previous}} {{node:a}} {{node:b.n}}")).toEqual([]);
});

test.each([
  ["s", "{{node:a}}", "the supervisor can refer only to inputs"],
  ["s", "{{previous}}", "the supervisor can refer only to inputs"],
  ["a", "{{node:s.n}}", "the brief of s, which has no fields"],
  ["r", "{{node:s.n}}", "the brief of s, which has no fields"],
  ["a", "{{node:b}}", "b is another worker"],
  ["a", "{{node:r}}", "r is the reviewer, and runs after a"],
  ["r", "{{node:r}}", "its own output"],
])("%s is told why it cannot refer to %s", (id, token, reason) => {
  expect(referring(id, token)).toEqual([expect.stringContaining(reason)]);
});

test("every role may have a critic", () => {
  const nodes = Object.fromEntries([..."sabr"].map((id) => [id, { critic: {} }]));
  expect(warnings(wired("supervisor", "sabr", "sar sbr", nodes))).toEqual([]);
});

test("the supervisor's answer and fields are the run's", () => {
  const protocol = protocolOf(wired("supervisor", "sabr", "sar sbr"));
  expect([...answeringNodes(protocol), runFields(protocol, "s", (id) => ({ id }))]).toEqual(["s", { id: "s" }]);
});
