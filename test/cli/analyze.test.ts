import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { analysisSchema } from "../../lib/stats/schema.ts";
import { createProject, type Project } from "./project.ts";

const RUNS = `model,ticket,score,usd,grade
small,t1,1,0.1,poor
small,t2,2,0.1,poor
small,t3,3,0.1,poor
big,t1,4,0.5,good
big,t2,6,0.5,good
big,t3,8,0.5,good
`;
const ANALYZE = ["analyze", "runs.csv", "--factors", "model", "--metric", "score"];

let project: Project;
beforeAll(async () => {
  project = await createProject();
  await project.write("runs.csv", RUNS);
});
afterAll(() => project.close());

test("effects are measured from the reference level, without a data folder", async () => {
  const flags = ["--reference", "model=small", "--cost", "usd", "--case", "ticket", "--margin", "1"];
  const analysis = analysisSchema.parse(await project.json(...ANALYZE, ...flags));
  expect(analysis).toMatchObject({ unit: "case", nonInferiority: { reference: "model_small" } });
  expect(analysis.effects[0]?.effect).toBeCloseTo(4);
  expect(analysis.cells[1]?.costUsd).toBeCloseTo(0.5);
  expect(existsSync(project.folder)).toBe(false);
});

test("it prints findings, and writes the report", async () => {
  const { code, stdout } = await project.consort(...ANALYZE, "--report", "report.html");
  expect(code).toBe(0);
  expect(stdout).toContain('lower with "small" than with "big"');
  expect(await readFile(join(project.cwd, "report.html"), "utf8")).toContain("<svg");
});

test("the table is read as a dataset would be, and levels stay as written", async () => {
  await project.write("export.csv", "\uFEFFdose;score\r\n01;1,5\r\n01;2,5\r\n01;NA\r\n1;3,5\r\n1;4,5\r\n");
  const flags = ["--factors", "dose", "--metric", "score", "--null-value", "NA"];
  expect((await project.json("analyze", "export.csv", ...flags)).cells).toMatchObject([
    { levels: { dose: "01" }, mean: 2, missing: 1 },
    { levels: { dose: "1" }, mean: 4 },
  ]);
});

test.each([
  [["--factors", "modle"], 1, 'no column "modle" for --factors. Did you mean "model"?'],
  [["--metric", "scor"], 1, 'no column "scor" for --metric'],
  [["--metric", "grade"], 1, 'Column "grade" must hold numbers'],
  [["--reference", "model=smal"], 1, 'model has no level "smal"; did you mean "small"?'],
  [["--reference", "critic=on"], 2, '"critic" is not among --factors'],
  [["--family", "beta"], 1, "beta"],
  [["--report", "runs.csv"], 2, "would overwrite the table"],
])("%j is refused with its reason", async (flags, exitCode, reason) => {
  const { code, stdout, stderr } = await project.consort(...ANALYZE, ...flags);
  expect({ code, stdout }).toEqual({ code: exitCode, stdout: "" });
  expect(stderr).toContain(reason);
  expect(stderr).not.toContain("    at ");
});
