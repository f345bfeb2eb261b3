import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { withBlock } from "../../support/protocols.ts";
import { createProject, type Project } from "./project.ts";

const STUDY = `name: study
model: openai/gpt-5-mini
inputs: { n: integer }
nodes:
  solver: { system: terse, prompt: "Double {{input.n}}" }
experiment:
  factors:
    tone: { levels: { terse: terse, warm: warm }, bind: [nodes.solver.system] }
  cases: { dataset: numbers, id: id }
  metrics:
    Right: { contains: { column: twice } }
    Clear: { judge: { model: openai/gpt-5, rubric: Is it clear?, reference: { column: twice } } }
`;
/** What would mislead a reader of CSV, or a spreadsheet. */
const AWKWARD = '=x;"y",\tz\r\nw\rv\n\n;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;;é';
const ALL = ["--with", "input,output", "--with", "expected,reason"];

let project: Project;

function respond({ model, system, prompt }: { model: string; system: string; prompt: string }) {
  if (model === "gpt-5") return withBlock("Plain enough.", { score: 4 });
  const n = Number(/Double (\d+)/.exec(prompt)?.[1]);
  const isWrong = (n === 1 && system.includes("terse")) || (n > 4 && system.includes("edited"));
  return `${AWKWARD} ${isWrong ? "no idea" : 2 * n}`;
}

beforeEach(async () => {
  project = await createProject(respond);
  await project.write("study.yaml", STUDY);
  await project.write("numbers.csv", `id,n,twice\n${[1, 2, 3, 4, 5, 6].map((n) => `n${n},${n},${2 * n}\n`).join("")}`);
  await project.serve();
  await project.consort("dataset", "add", "numbers", "numbers.csv");
  expect(await project.consort("sweep", "study.yaml")).toMatchObject({ code: 0 });
});
afterEach(() => project.close());

const results = (...flags: string[]) => project.consort("results", "study", ...flags);

test("a result's texts are printed under its row, and wrong flags are refused", async () => {
  const { stdout } = await results("--cell", "tone_terse", "--case", "n1", ...ALL);
  expect(stdout).toMatch(/^CELL.*\ntone_terse +n1 .*\n {2}Input n: 1\n {2}Output: =x;/);
  expect(stdout).toMatch(/\n {10};+é no idea\n {2}Expected twice: 2\n {2}Reason for Clear: Plain enough.\n\n$/);
  expect(await results("--case", "n7")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--case: there is no"),
  });
  for (const flags of [["--with", "answer"], ["--regressed"]]) expect((await results(...flags)).code).toBe(2);
});

test("a CSV with texts serves as one without does, to analyse and as a baseline", async () => {
  await project.write("plain.csv", (await results("--csv")).stdout);
  await project.write("base.csv", (await results("--csv", ...ALL)).stdout);
  const analysed = (file: string) => project.json("analyze", file, "--factors", "tone", "--metric", "Right");
  expect(await analysed("base.csv")).toEqual(await analysed("plain.csv"));

  const regressed = ["--regressed", "--baseline", "base.csv"];
  expect(await results(...regressed)).toMatchObject({ code: 0, stdout: "", stderr: "No case got worse.\n" });
  expect((await results(...regressed, "--csv", "--with", "output")).stdout).toMatch(/^cell,.*,output\n$/);

  await project.write("study.yaml", STUDY.replace("warm: warm", "warm: warm and edited"));
  await project.consort("sweep", "study.yaml");
  const { items } = await project.json("results", "study", ...regressed, "--with", "output");
  expect(items.map((each) => [each.cell, each.case, each.output.slice(-7)]).sort()).toEqual([
    ["tone_warm", "n5", "no idea"],
    ["tone_warm", "n6", "no idea"],
  ]);
  expect((await results(...regressed, "--case", "n5")).stdout).toMatch(
    /BASELINE +Right.*\n.* n5 .*completed +1 +0 .*\n$/,
  );
  expect((await results(...regressed, "--csv")).stdout.trim().split("\n")).toHaveLength(3);

  await project.consort("report", "study", "--out", "study.html", "--baseline", "base.csv");
  const report = await readFile(join(project.cwd, "study.html"), "utf8");
  expect(report).toContain("2 cases got worse");
  expect(report).toContain(`consort show ${items[0].runId}`);
});

test("lists of runs leave out the judges' unless asked, and braces in a rubric draw a warning", async () => {
  const count = async (...flags: string[]) => (await project.json("runs", "--limit", "99", ...flags)).items.length;
  const [{ runId }] = (await project.json("results", "study")).items;
  const tag = ["--tag", "experiment:study"];
  expect([await count(), await count(...tag), await count(...tag, "--judges")]).toEqual([12, 12, 24]);
  expect(await count(...tag, "--tag", `judged:${runId}`)).toBe(1);

  await project.write("study.yaml", STUDY.replace("Is it clear?", '"Is it {{twice}}?"'));
  for (const command of ["check", "sweep"]) {
    const { code, stdout, stderr } = await project.consort(command, "study.yaml");
    expect([code, stdout + stderr]).toEqual([
      0,
      expect.stringMatching(/warning: .*rubric: \{\{twice\}\} is sent as written/),
    ]);
  }
});
