import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { Server } from "../../support/cli.ts";
import { createProject, type Project } from "./project.ts";

// Levels that are not in sorted order, one that a spreadsheet would run, and one whose label needs escaping.
const STUDY = `name: study
model: openai/gpt-5-mini
inputs: { question: string }
nodes:
  solver: { prompt: "{{input.question}}", output: { score: number, queue: string } }
experiment:
  factors:
    style: { levels: { quick: Guess., "=careful": Think., 100%: Check. }, bind: [nodes.solver.system] }
  replicates: 2
  cases: { dataset: tickets, id: ticket }
  metrics:
    Score: { primary: true }
    Correct: { from: solver.queue, equals: { column: expected } }
`;
const TICKETS = "ticket,question,expected\n-a,one,x\nb,two,x\nc,three,y\nd,four,x\n";

let project: Project;
let server: Server;
let csv: string;

function reply() {
  const call = project.provider.calls.length;
  const text = JSON.stringify({ score: ((call * 7) % 11) / 7, queue: call % 5 === 0 ? "y" : "x" });
  // A sweep retries the first of these failures, and the last stays.
  if (call === 3 || call === 9 || call === 25) return { text: "", finishReason: "length" } as const;
  return { text, finishReason: call === 5 ? "length" : "stop", usage: { input: 100, output: 30 * call } } as const;
}

async function fromApi(query: string, path = "analysis", accept = "application/json") {
  const headers = { authorization: `Bearer ${server.apiKey}`, accept };
  return (await fetch(`${server.url}/v1/experiments/study/${path}?${query}`, { headers })).text();
}

const analyze = (file: string, ...flags: string[]) => project.consort("analyze", file, "--factors", "style", ...flags);
const read = (file: string) => readFile(join(project.cwd, file), "utf8");

let printed: string;
beforeAll(async () => {
  project = await createProject(reply);
  server = await project.serve();
  await project.write("study.yaml", STUDY);
  await project.write("tickets.csv", TICKETS);
  await project.consort("dataset", "add", "tickets", "tickets.csv");
  await project.consort("sweep", "study.yaml");
  printed = (await project.consort("sweep", "study.yaml")).stdout;
  csv = (await project.consort("results", "study", "--csv")).stdout;
  await project.write("study.csv", csv);
}, 180_000);
afterAll(() => project.close());

test.each(["Score", "Correct", "costUsd"])("`analyze` on an export gives the API's analysis of %s", async (metric) => {
  const expected = JSON.parse(await fromApi(`metric=${metric}&margin=0.5`));
  const total = (field: string) => expected.cells.reduce((sum, cell) => sum + cell[field], 0);
  expect([expected.unit, expected.effects.length, total("failed"), total("cutOff")]).toEqual(["case", 1, 3, 2]);

  const [header, ...rows] = csv.split(/(?<=\n)/);
  await project.write("reversed.csv", [header, ...rows.reverse()].join(""));
  for (const file of ["study.csv", "reversed.csv"]) {
    const { stdout } = await analyze(file, "--metric", metric, "--margin", "0.5", "--json");
    expect(JSON.parse(stdout)).toEqual(expected);
  }
});

test("it prints what the sweep printed, and writes the experiment's report", async () => {
  const { stdout } = await analyze("study.csv", "--metric", "Score", "--report", "offline.html");
  expect(stdout).toMatch(/2 runs had a reply cut off at the token limit.*Cut off/s);
  expect(printed).toContain(stdout);

  await project.consort("report", "study", "--metric", "Score", "--out", "online.html");
  // Only an experiment's own report has its cases.
  const figuresIn = async (file: string) =>
    (await read(file))
      .replace(/<p class="aside">Written .*/, "")
      .replace(/<section class="cases">.*<\/section>\n/s, "");
  expect((await figuresIn("offline.html")).replaceAll("study.csv", "study")).toBe(await figuresIn("online.html"));
});

test("stale results in an export are left out, as the API leaves them out", async () => {
  await project.write("study.yaml", STUDY.replace("Check.", "Check twice."));
  await project.consort("sweep", "study.yaml");
  await project.write("all.csv", await fromApi("stale=true", "results", "text/csv"));
  const { stdout, stderr } = await analyze("all.csv", "--metric", "Score", "--json");
  expect(stderr).toContain("Left out 8 of 32 results");
  expect(JSON.parse(stdout)).toEqual(JSON.parse(await fromApi("")));
});
