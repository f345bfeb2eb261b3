import { expect, test } from "vitest";
import { bestSource, type Earlier } from "../../../lib/clients/cli/watch/best-source.ts";
import { protocolSchema } from "../../../lib/protocol/schema.ts";

/** Two branches, a to b to c and x, whose prompts are the four letters. */
function task(prompts: string, topic = "tea") {
  const nodes = Object.fromEntries([..."abcx"].map((id, at) => [id, { prompt: prompts[at] }]));
  const protocol = protocolSchema.parse({ name: "p", model: "openai/m", nodes, edges: [["a", "b", "c"]] });
  return { protocol, input: { topic } };
}

/** For each node: `o` finished by this run, `r` reused, `-` unfinished. */
function ran(prompts: string, states: string, topic?: string): Earlier {
  const node = (state: string) => ({
    status: state === "-" ? "cancelled" : "completed",
    reusedFrom: state === "r" ? "run_0" : undefined,
  });
  const nodes = Object.fromEntries([..."abcx"].map((id, at) => [id, node(states[at])]));
  return { ...task(prompts, topic), run: { id: "run", nodes } } as Earlier;
}

const WHOLE = ran("ABCX", "oooo");

test.each([
  ["the whole run, if the later one finished nothing of its own", [WHOLE, ran("A2CX", "r--r")], task("A3CX"), 0],
  ["the later run, if its own work still holds", [WHOLE, ran("A2CX", "ro-r")], task("A23X"), 1],
  ["the whole run, if the edit is undone", [WHOLE, ran("A2CX", "ro-r")], task("ABCX"), 0],
  ["the later run, if it made a turn afresh and offers as much", [WHOLE, ran("ABCX", "ro-r")], task("AB3X"), 1],
  ["the whole run, if it offers more than the later one's own work", [WHOLE, ran("1BC2", "---o")], task("ABC2"), 0],
  ["the run with the same input", [WHOLE, ran("ABCX", "o---", "jam")], task("ABCX", "jam"), 1],
  ["a run between two others", [WHOLE, ran("A2CX", "ro-r"), ran("A23X", "r---")], task("A24X"), 1],
  ["none, if no run did work of its own", [ran("ABCX", "r--r")], task("ABCX"), -1],
])("the source is %s", (_name, runs, next, index) => {
  expect(runs.indexOf(bestSource(runs, next))).toBe(index);
});
