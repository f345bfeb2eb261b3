import { afterAll, beforeAll, expect, test } from "vitest";
import { CHAIN, createProject, type Project } from "./project.ts";

let project: Project;
beforeAll(async () => {
  project = await createProject();
  await project.serve();
});
afterAll(() => project.close());

/** Each problem as `line path`. */
async function placesIn(text: string) {
  await project.write("file.yaml", text);
  const { code, stdout } = await project.consort("check", "file.yaml", "--json");
  const places = JSON.parse(stdout).problems.map(({ line, path }) => `${line} ${path}`);
  expect(code).toBe(places.length > 0 ? 1 : 0);
  return places;
}

const BROKEN = CHAIN.replace("[first, second]", "[first, second, third]");

test.each([
  ["a sound experiment", `${CHAIN}experiment:\n  replicates: 2\n`, []],
  ["an unknown key", `${CHAIN}experiment:\n  factorz: 3\n`, ["9 experiment.factorz"]],
  ["a missing dataset", `${CHAIN}experiment:\n  cases:\n    dataset: none\n`, ["10 experiment.cases.dataset"]],
  ["faults in both parts", `${BROKEN}experiment:\n  factorz: 3\n`, ["7 edges.0.2", "9 experiment.factorz"]],
  ["an experiment that is no object", `${BROKEN}experiment: 3\n`, ["7 edges.0.2", "8 experiment"]],
  ["an experiment file whose protocol is missing", "replicates: 2\nprotocol: none\n", ["2 protocol"]],
])("check places the problems of %s", async (_what, text, places) => {
  expect(await placesIn(text)).toEqual(places);
});
