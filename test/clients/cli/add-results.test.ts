import { afterAll, beforeAll, expect, test } from "vitest";
import { createProject, type Project } from "./project.ts";

const STUDY = `name: study
model: openai/gpt-5-mini
nodes:
  solver: { prompt: calm }
experiment:
  factors:
    tone: { levels: [calm, loud], bind: [nodes.solver.prompt] }
  metrics:
    Length: { code: "function main({ fields }) { return fields.words.length }" }
`;

let project: Project;

beforeAll(async () => {
  project = await createProject(() => "Said.");
  await project.write("study.yaml", STUDY);
  await project.serve();
  await project.consort("sweep", "study.yaml", "--cell", "tone_calm");
});
afterAll(() => project.close());

async function add(table: string, ...flags: string[]) {
  await project.write("table.csv", table);
  return project.consort("add-results", "study", "table.csv", ...flags);
}

test("a table's rows are added once however often it is given, and are shown as measured elsewhere", async () => {
  const table = "tone,replicate,n,costUsd\nloud,0,3,0.5\nloud,1,,0.25\n";
  await add(table, "--column", "Length=n");
  expect(await add(table, "--column", "Length=n")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Added 2"),
  });

  const { items } = JSON.parse((await project.consort("results", "study", "--json")).stdout);
  expect(items.filter(({ external }) => external)).toMatchObject([
    { cell: "tone_loud", replicate: 1, metrics: { Length: 3, costUsd: 0.5 } },
    { cell: "tone_loud", replicate: 2, metrics: { Length: null, costUsd: 0.25 } },
  ]);
  expect((await project.consort("experiments", "study")).stdout).toContain("2 results were measured elsewhere");
});

test.each([
  ["tone,n\nloud,1\n", "No column is named as a metric"],
  ["Length,x\n1,2\n", '"tone"'],
  ["tone,Length\nluod,1\n", 'there is no level "luod"'],
  ["tone,replicate,Length\nloud,5,1\nloud,5,2\n", "Replicate 5 is there twice"],
  ["tone,Length\ncalm,1\n", "has the result of run_"],
])("%j is refused", async (table, message) => {
  const { code, stderr } = await add(table);
  expect([code === 0, stderr]).toEqual([false, expect.stringContaining(message)]);
});
