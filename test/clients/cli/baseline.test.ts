import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { createProject, heldReply, type Project } from "./project.ts";

const PATIENCE = { timeout: 40_000 };
const GATE = ["--baseline", "base.csv", "--margin", "0.05"];

const study = (prompt: string) => `name: quiz
model: openai/gpt-5-mini
inputs: { question: string }
nodes:
  solver: { prompt: "${prompt} {{input.question}}" }
experiment:
  cases: { dataset: questions, id: id }
  metrics:
    Correct: { equals: { column: expected } }
`;

/** Which questions each prompt gets right. */
const KNOWS = {
  Answer: (n: number) => n < 150,
  Guess: (n: number) => n >= 50 && n < 156,
  Reply: (n: number) => n >= 2 && n < 153,
  Slip: (n: number) => n > 0,
};
const answering = ({ prompt }: { prompt: string }) => {
  const [, word = "", n] = /(\w+)\. Q(\d+)/.exec(prompt) ?? [];
  return KNOWS[word](Number(n)) ? "yes" : "no";
};

let project: Project;
const read = (name: string) => readFile(join(project.cwd, name), "utf8");
const numbered = (count: number) => Array.from({ length: count }, (_, n) => String(n).padStart(3, "0"));

async function addCases(ids: string[]) {
  const rows = ids.map((id, n) => `"${id.replaceAll('"', '""')}",Q${n},yes`);
  await project.write("questions.csv", ["id,question,expected", ...rows].join("\n"));
  await project.consort("dataset", "add", "questions", "questions.csv");
}

async function sweep(prompt: string, ...flags: string[]) {
  await project.write("quiz.yaml", study(prompt));
  return project.consort("sweep", "quiz.yaml", "--concurrency", "20", ...flags);
}

async function takeBaseline(ids: string[]) {
  await addCases(ids);
  await sweep("Answer.");
  await project.write("base.csv", (await project.consort("results", "quiz", "--csv")).stdout);
}

beforeEach(async () => {
  project = await createProject(answering);
});
afterEach(() => project.close());

test("a fall from 0.75 to 0.53 exits with 4 and lists its cases, and a harmless edit exits with 0", async () => {
  await project.serve();
  await takeBaseline(numbered(200));

  const early = await sweep("Guess.", ...GATE, "--stop-early");
  expect(early).toMatchObject({ code: 4, stderr: expect.stringMatching(/Stopping there saved \d+ runs and about \$/) });
  expect(project.provider.calls.length).toBeLessThan(350);

  const broken = await sweep("Guess.", ...GATE, "--allow-unclear", "--junit", "gate.xml", "--summary", "gate.md");
  expect(broken.code).toBe(4);
  expect(broken.stdout).toContain("Correct fell from 0.75 to 0.53 on 200 cases: -0.22 (95% interval -0.29 to -0.15)");
  expect(broken.stdout).toMatch(
    /50 cases got worse\nCase +Before +After\n000 +1 +0\n.*\n049 +1 +0\n\n6 cases got better/s,
  );
  expect(await read("gate.xml")).toMatch(/tests="1" failures="1".*<failure type="worse"/s);
  expect(await read("gate.md")).toContain("| 049 | 1 | 0 |");

  const again = await sweep("Guess.", ...GATE, "--json");
  expect([again.code, JSON.parse(again.stdout)]).toMatchObject([4, { total: 0, comparison: { verdict: "worse" } }]);

  expect(await sweep("Reply.", ...GATE, "--junit", "gate.xml")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Any loss is within the margin of 0.05"),
  });
  expect(await read("gate.xml")).toContain('failures="0"');
}, 240_000);

test("too few cases fail unless that is allowed, and too few runs fail even then", async () => {
  await project.serve();
  await takeBaseline(numbered(6));
  const pilot = await sweep("Slip.", ...GATE, "--allow-unclear", "--max-runs", "2");
  expect(pilot).toMatchObject({ code: 4, stdout: expect.stringContaining("can't pass with 4 runs still pending") });
  expect(await sweep("Slip.", ...GATE)).toMatchObject({ code: 4, stdout: expect.stringMatching(/About \d+ cases/) });
  expect((await sweep("Slip.", ...GATE, "--allow-unclear")).code).toBe(0);
});

test("without a baseline, a sweep after an edit says what moved, in the cases that it was given", async () => {
  await project.serve();
  await takeBaseline(numbered(6));
  const { code, stdout } = await sweep("Slip.", "--case", "000", "--case", "003", "--cell", "base");
  expect([code, project.provider.calls.length]).toEqual([0, 8]);
  expect(stdout).toMatch(/went stale\n- base: Correct fell from 1.0 to 0.5 on 2 cases.*\n {2}Worse: 000\n/);
  expect((await sweep("Slip.", "--case", "00")).stderr).toContain('--case: there is no case "00"');
});

test("a gate that can't work is refused before any run, and leaves no earlier verdict behind", async () => {
  await project.serve();
  await addCases(numbered(2));
  const refusals = [
    ["cell,replicate,case,Correct\nother,1,000,1", "shares no cell"],
    ["cell,replicate,case,Correct\nbase,1,x,1", "shares no case"],
    ["cell,replicate,case,Score\nbase,1,000,1", 'no column "Correct"'],
  ];
  for (const [content = "", message] of refusals) {
    await project.write("base.csv", content);
    await project.write("gate.md", "passed");
    const refused = await sweep("Answer.", ...GATE, "--summary", "gate.md");
    expect([refused.code, refused.stderr, await read("gate.md")]).toEqual([1, expect.stringContaining(message), ""]);
  }
  expect((await sweep("Answer.", ...GATE, "--junit", "no/gate.xml")).stderr).toContain("can't be written");
  for (const flags of [GATE.slice(0, 2), GATE.slice(2), ["--junit", "a.xml"], [...GATE, "--summary", "base.csv"]]) {
    expect((await sweep("Answer.", ...flags)).code).toBe(2);
  }
  expect(project.provider.calls).toEqual([]);
});

test("ids survive the export and a spreadsheet, and stay text in the reports", async () => {
  await project.serve();
  const ids = ["=1+1", '<b a="1">&', "x|[y](z)", "007", "NA", "null", "a\u0007\nb", "true", "-5", "e\u0301"];
  await takeBaseline(ids);
  const saved = (await read("base.csv")).replace(",007,", ",7,").replace(/true|false/g, (word) => word.toUpperCase());
  await project.write("base.csv", `\ufeff${saved.replaceAll(",", ";").replace(/(\d)\.(\d)/g, "$1,$2")}`);

  const { stdout } = await sweep("Guess.", ...GATE, "--junit", "gate.xml", "--summary", "gate.md", "--json");
  const { cells, notes } = JSON.parse(stdout).comparison;
  expect([cells[0].worse.map((change) => change.case), notes]).toEqual([ids.toSorted(), []]);
  expect(await read("gate.xml")).toMatch(/&lt;b a=&quot;1&quot;&gt;&amp;.*a\\u0007\\u000ab/s);
  expect(await read("gate.md")).toContain(String.raw`| x\|\[y\](z) | 1 | 0 |`);
  expect(await read("gate.md")).toContain(String.raw`| \<b a="1"\>\& | 1 | 0 |`);
});

test("an interrupted sweep of an older file doesn't pass for the file that is there now", async () => {
  await takeBaseline(numbered(6));
  project.provider.respond = () => heldReply("Never.").reply;
  await project.write("quiz.yaml", study("Please Answer."));
  const { child, done } = project.start(["sweep", "quiz.yaml"]);
  await expect.poll(() => project.provider.calls.length, PATIENCE).toBeGreaterThan(6);
  child.kill("SIGKILL");
  await done;

  project.provider.respond = answering;
  expect(await sweep("Guess.", ...GATE)).toMatchObject({ code: 4, stderr: expect.stringContaining("Carrying on") });
});

test("a sweep says what sharing will save, and what it saved", async () => {
  const factors = "experiment:\n  factors: { end: { levels: [One., Two.], bind: [nodes.second.prompt] } }\n";
  project.provider.respond = () => "Said.";
  await project.write("chain.yaml", `${await read("chain.yaml")}${factors}`);
  expect((await project.consort("sweep", "chain.yaml", "--share")).stderr).toContain("Sharing saved 1 call and $");
  await project.write("chain.yaml", `${await read("chain.yaml")}  share: true\n  replicates: 2\n`);
  expect((await project.consort("sweep", "chain.yaml")).stderr).toContain("with about 25% saved by sharing");
});

test("a file's own stop gates again with the same exit code, and can be turned off", async () => {
  await takeBaseline(numbered(100));
  await project.write("quiz.yaml", `${study("Reply.")}  stop: { margin: 0.5 }\n`);
  const gate = (...flags: string[]) =>
    project.consort("sweep", "quiz.yaml", "--baseline", "base.csv", "--margin", "0.5", "--json", ...flags);
  const sweeps = [await gate(), await gate(), await gate("--no-stop-early")];
  const left = sweeps.map(({ stdout }) => JSON.parse(stdout).stoppedEarly?.savedRuns);
  expect([sweeps.map(({ code }) => code), left[0] > 0, left.slice(1)]).toEqual([[0, 0, 0], true, [left[0], undefined]]);
});
