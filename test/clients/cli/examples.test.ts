import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { CHAIN, createProject, type Project, runIdIn } from "./project.ts";

let project: Project;
beforeEach(async () => {
  project = await createProject();
});
afterEach(() => project.close());

test("the demo spends nothing though a key is set, says it is scripted, and shows a critic at work", async () => {
  const { code, stdout, stderr } = await project.consort("demo");
  expect(code).toBe(0);
  expect(stdout).toContain("Lincoln asks the living to finish the work");
  expect(stderr).toContain("The answers are scripted");
  expect(project.provider.calls).toEqual([]);
  const writer = await project.consort("show", runIdIn(stderr), "writer");
  expect(writer.stdout).toMatch(/Attempt 1, verdict: rejected.*Attempt 2, verdict: approved/s);
});

test("the demo ends in effects and a report, both labelled as scripted, and can be run twice", async () => {
  const report = join(project.folder, "consort-demo.html");
  for (const outcome of ["24 of 24 runs", "nothing was pending"]) {
    const { code, stdout, stderr } = await project.consort("demo");
    expect(code).toBe(0);
    expect(stdout).toMatch(/Scripted:.*ExactQuote.*Effects.*critic.*writer/s);
    expect(stderr).toContain(outcome);
    expect(stderr).toContain(report);
  }
  expect(await readFile(report, "utf8")).toContain("were scripted");
});

test("the demo leaves a user's connection and protocol of the same names alone", async () => {
  await project.serve();
  await project.write("mine.yaml", CHAIN.replace("chain", "speech-brief"));
  await project.write("rules.yaml", "- reply: mine");
  await project.consort("publish", "mine.yaml");
  const mine = await project.json("connection", "add", "consort-demo", "--type", "scripted", "--rules", "rules.yaml");

  expect(await project.json("demo")).toMatchObject({ status: "completed", fields: { purpose: "persuade" } });
  expect(await project.json("connection", "show", "consort-demo")).toEqual(mine);
  expect((await project.json("protocols")).items).toMatchObject([{ name: "speech-brief", live: 1 }]);
});

test("the demo uses the model that it is given", async () => {
  project.provider.respond = () => 'Text.\n```json\n{"thesis": "t", "approved": true, "headline": "h"}\n```';
  expect(await project.json("demo", "--model", "openai/gpt-5-mini")).toMatchObject({
    status: "completed",
    scripted: false,
  });
  expect(project.provider.calls[0]?.prompt).toContain("Four score and seven years ago");
  const { sweep } = await project.json("experiments", "consort-demo");
  expect(await project.json("cancel", sweep)).toMatchObject({ status: "completed", total: 24, capUsd: 1 });
});

test("the demo says how many runs it will make, and goes on without a cap where no price is known", async () => {
  project.provider.respond = () => 'Text.\n```json\n{"thesis": "t", "approved": true, "headline": "h"}\n```';
  const { code, stderr } = await project.consort("demo", "--model", "openai/home-made");
  expect(code).toBe(0);
  expect(stderr).toMatch(/up to 24 runs.*only the number of runs is capped/s);
});

test("the pipeline example runs on its rules, and show prints its fork and join", async () => {
  await project.serve();
  const file = (name: string) => resolve("examples/second-opinion", name);
  await project.consort("connection", "add", "dry", "--type", "scripted", "--rules", file("rules.yaml"));
  const run = await project.json("run", file("protocol.yaml"), "--input", "proposal=Queue", "--model", "dry/any");
  expect(run.fields).toEqual({ decision: "trial" });
  const { stdout } = await project.consort("show", run.id);
  expect(stdout).toMatch(/framer → advocate.*framer → skeptic.*advocate → judge.*skeptic → judge.*judge → user/s);
});
