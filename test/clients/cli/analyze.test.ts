import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { analysisSchema } from "../../../lib/experiment/stats/schema.ts";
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

test.each(["NFC", "NFD"])("the Unicode spellings of a name are one, with flags typed in %s", async (form) => {
  const rows = ["café,né,1", "café,où,2", "thé,né,3", "thé,où,6", "thé,où,raté"];
  const lines = rows.map((row, at) => row.normalize(at % 2 === 0 ? "NFD" : "NFC"));
  const header = "modèle,tâche,qualité,coût".normalize(form === "NFC" ? "NFD" : "NFC");
  await project.write("spellings.csv", [header, ...lines.map((line) => `${line},01`)].join("\n"));
  const flags =
    "--factors modèle --metric qualité --case tâche --cost coût --reference modèle=thé --null-value raté --type coût=number";
  expect(await project.json("analyze", "spellings.csv", ...flags.normalize(form).split(" "))).toMatchObject({
    metric: "qualité",
    factors: [{ name: "modèle", levels: ["thé", "café"] }],
    effects: [{ effect: -3 }],
    cells: [
      { n: 2, missing: 1, costUsd: 1 },
      { n: 2, missing: 0 },
    ],
    notes: [],
  });
});

test("two columns whose names differ only in Unicode spelling are refused", async () => {
  await project.write("twins.csv", "model,caf\u00e9,cafe\u0301\na,1,2\n");
  const { code, stderr } = await project.consort("analyze", "twins.csv", "--factors", "model", "--metric", "café");
  expect([code, stderr]).toEqual([1, expect.stringContaining("in different Unicode spellings")]);
});

test("an export that lacks the last columns still gives its failures, costs and cases", async () => {
  const rows = ["a,1,t1,completed,2", "a,1,t2,failed,", "b,1,t1,completed,3", "b,1,t2,completed,5"];
  const header = "cell,runId,sweepId,stale,scripted,metRemovedEdge,costUsd,model,replicate,case,status,score";
  await project.write(
    "old.csv",
    [header, ...rows.map((row) => `m_${row[0]},r,s,false,true,false,0.5,${row}`)].join("\n"),
  );
  const { stdout, stderr } = await project.consort("analyze", "old.csv", ...ANALYZE.slice(2), "--json");
  expect(stderr).toContain("Scripted:");
  expect(JSON.parse(stdout)).toMatchObject({
    unit: "case",
    cells: [{ label: "m_a", failed: 1, missing: 0, cutOff: null, costUsd: 0.5 }, { mean: 4 }],
  });
});

test.each([
  [["--factors", "model"], [5]],
  [["--factors", "model", "--plain"], [3]],
  [
    ["--factors", "sweepId"],
    [5, 1],
  ],
])("with %j, an export's stale rows count only if they were asked for", async (flags, means) => {
  const header = "cell,runId,scripted,metRemovedEdge,costUsd,model,replicate,case,status,sweepId,stale,score";
  const rows = ["before,true,0", "before,true,2", "after,false,4", "after,false,6"];
  const lines = ["a", "b"].flatMap((model) =>
    rows.map((row) => `${model},r,false,false,0.5,${model},1,,completed,${row}`),
  );
  await project.write("edited.csv", [header, ...lines].join("\n"));
  const { stdout } = await project.consort("analyze", "edited.csv", ...flags, "--metric", "score", "--json");
  expect([...new Set(JSON.parse(stdout).cells.map(({ mean }) => mean))]).toEqual(means);
});

test("--bounds keeps intervals within them, and may leave an end open", async () => {
  const { cells } = await project.json(...ANALYZE, "--bounds", "0,");
  expect(cells).toMatchObject([{ high: expect.closeTo(10.968, 3) }, { low: 0 }]);
});

test.each([
  [["--factors", "modle"], 1, 'no column "modle" for --factors. Did you mean "model"?'],
  [["--metric", "scor"], 1, 'no column "scor" for --metric'],
  [["--metric", "grade"], 1, 'Column "grade" must hold numbers'],
  [["--reference", "model=smal"], 1, 'model has no level "smal"; did you mean "small"?'],
  [["--reference", "critic=on"], 2, '"critic" is not among --factors'],
  [["--family", "beta"], 1, "beta"],
  [["--bounds", "5,1"], 2, "the lowest and then the highest"],
  [["--bounds", "low,5"], 2, "the lowest and then the highest"],
  [["--bounds", "1,7"], 1, "score is 8 in a run with model big, which is above its upper bound of 7"],
  [["--report", "runs.csv"], 2, "would overwrite the table"],
])("%j is refused with its reason", async (flags, exitCode, reason) => {
  const { code, stdout, stderr } = await project.consort(...ANALYZE, ...flags);
  expect({ code, stdout }).toEqual({ code: exitCode, stdout: "" });
  expect(stderr).toContain(reason);
  expect(stderr).not.toContain("    at ");
});
