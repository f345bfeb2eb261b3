import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { runSync } from "../../../lib/base/pace.ts";
import { validateDesign } from "../../../lib/experiment/design/validate.ts";
import { protocolSchema } from "../../../lib/protocol/schema.ts";
import { CONTEXT, protocolOf } from "../../protocol/drafts.ts";
import { BASE, bound, experimentOf, TEAM } from "./designs.ts";

function faults(keys: Record<string, unknown>, base = BASE): string[] {
  const { problems } = runSync(
    validateDesign(base, experimentOf(keys), CONTEXT, keys.cases ? ["id", "expected"] : undefined),
  );
  return problems.map(({ path, message }) => `${path}: ${message}`);
}

const critic = bound("nodes.a.critic.enabled", false, true);
const cases = { dataset: "whole" };

test("a fault that cells share is reported once, at its level", () => {
  expect(faults({ factors: { critic, model: bound("model", "openai/x", "nope/y") } })).toEqual([
    expect.stringMatching(/^factors.model.levels.y: in cell critic_false__model_y and 1 more, model: unknown model/),
  ]);
});

test("a level is blamed for a fault that it causes elsewhere", () => {
  expect(
    faults({ factors: { critic, team: { levels: { two: { set: {} }, one: { set: { "nodes.b": null } } } } } })[0],
  ).toMatch(/^factors.team.levels.one: .*edges/);
});

test("a path or a metric that only some cells have is allowed", () => {
  const team = { levels: { two: { set: {} }, one: { set: { "nodes.b": null, edges: [] } } } };
  const factors = { team, model: bound("nodes.b.model", "openai/x") };
  expect(faults({ factors, metrics: { Accuracy: {} } })).toEqual([]);
});

test.each([
  [{ factors: { f: bound("nodes.ghost.prompt", "x", "y") } }, "factors.f.bind.0: nodes.ghost.prompt leads nowhere"],
  [{ factors: { f: bound("nodes.a.promt", null) } }, "leads nowhere"],
  [{ factors: { f: bound("nodes.a.promt", "x", "y") } }, 'did you mean "prompt"'],
  [{ factors: { f: bound("model", "openai/x"), g: bound("model", "openai/y") } }, "the factor f sets model too"],
  [{ factors: { f: bound("settings", { maxTokens: 9 }), g: bound("settings.maxTokens", 5) } }, "the factor f sets"],
  [{ factors: { f: bound("name", "x", "y") } }, "cannot change the protocol's name"],
  [{ metrics: { rows: {} } }, 'b has no field "rows"'],
  [{ metrics: { m: { from: "ghost.rows" } } }, 'metrics.m.from: there is no node "ghost"'],
  [{ metrics: { m: { from: "a.quality" } } }, "is not a number"],
  [{ metrics: { m: { equals: { column: "expected" } } } }, "there are no cases"],
  [{ cases, metrics: { m: { contains: { column: "expcted" } } } }, 'did you mean "expected"'],
  [{ cases: { ...cases, id: "ticket" } }, "cases.id: the cases have no column"],
  [{ metrics: { m: { judge: { model: "nope/x", rubric: "Good?" } } } }, "metrics.m.judge.model: unknown"],
  [{ input: { stray: 1 } }, "input.stray: unknown input"],
])("a design that could not be swept or measured is refused (%#)", (keys, message) => {
  expect(faults(keys)).toEqual([expect.stringContaining(message)]);
});

test("a required input needs a column, a fixed value of its type, or a default", () => {
  const base = protocolOf({ ...TEAM, inputs: { id: "string" } });
  expect(faults({ factors: { critic } }, base)).toEqual([expect.stringContaining("input.id: is required")]);
  expect(faults({ input: { id: 1 } }, base)).toEqual([expect.stringContaining("must be a string")]);
  for (const keys of [{ cases }, { input: { id: "x" } }, { factors: { f: bound("inputs.id.default", "x") } }]) {
    expect(faults(keys, base)).toEqual([]);
  }
});

test("the manual's first example is a valid design", () => {
  const text = readFileSync(new URL("../../../docs/experiments.md", import.meta.url), "utf8");
  const { experiment, ...protocol } = parse(/```yaml\n([^`]+)/.exec(text)?.[1] ?? "");
  const columns = ["ticket", "question", "expected"];
  const { cells, problems } = runSync(
    validateDesign(protocolSchema.parse(protocol), experimentOf(experiment), CONTEXT, columns),
  );
  expect([cells.length, problems]).toEqual([4, []]);
});
