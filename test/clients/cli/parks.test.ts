import { afterEach, beforeEach, expect, test } from "vitest";
import { createProject, finishing, type Project, parkIdIn, runIdIn, script, writing } from "./project.ts";

let project: Project;
beforeEach(async () => {
  project = await createProject();
  await project.serve();
});
afterEach(() => project.close());

const typing = (input: string, ...args: string[]) => project.typing(input, ...args);

async function park(actions = ["Buy it", "Point it", "Try it"]) {
  await script(project, [{ toolCalls: [finishing("awaiting_operator", { summary: "My share.", actions })] }]);
  await project.write("p.yaml", "name: p\nmodel: dry/any\nnodes: { setup: { prompt: Go., mayPark: true } }");
  const ran = await project.consort("run", "p.yaml");
  return { ...ran, id: parkIdIn(ran.stderr), runId: runIdIn(ran.stderr) };
}

const acknowledged = async () =>
  (await project.json("inbox", "--all")).items[0].actions.map((action) => action.acknowledged);

test("a parked run exits with 0, keeps stdout for its answer, and says what is owed and how to confirm it", async () => {
  const { code, stdout, stderr, id, runId } = await park();
  expect({ code, stdout }).toEqual({ code: 0, stdout: "My share." });
  for (const text of [stderr, (await project.consort("inbox")).stdout, (await project.consort("show", runId)).stdout]) {
    expect(text).toMatch(new RegExp(`node setup of p.*\\[ \\] 1\\. Buy it.*consort confirm ${id}`, "s"));
  }
});

test("--action counts from 1 and keeps partial progress, and the last action completes the run", async () => {
  const { id, runId } = await park();
  const { stdout } = await project.consort("confirm", id, "--action", "1", "--action", "3");
  expect(stdout).toContain("still open, with 2 of 3 actions confirmed");
  expect(await acknowledged()).toEqual([true, false, true]);

  expect(await project.json("confirm", id, "--yes")).toMatchObject({ state: "confirmed" });
  expect((await project.json("show", runId)).status).toBe("completed");
  expect((await project.json("inbox")).items).toEqual([]);
  expect((await project.consort("confirm", id, "--yes")).stdout).toContain("already confirmed");
});

test("no terminal and no flag, or a flag that doesn't fit the park, is wrong usage and confirms nothing", async () => {
  const { id } = await park();
  for (const flags of [[], ["--action", "0"], ["--action", "4"], ["--answer", "yes"], ["--yes", "--action", "1"]]) {
    expect((await project.start(["confirm", id, ...flags], { input: "y\ny\ny\n" }).done).code, `${flags}`).toBe(2);
  }
  expect((await project.consort("confirm", id, "--yes", "--reverify")).stderr).toContain("--reverify: is only for");
  expect(await acknowledged()).toEqual([false, false, false]);
});

test("a terminal is asked action by action, keeps each yes if the input ends, and is asked the rest later", async () => {
  const { id } = await park();
  expect((await typing("\ny\n", "confirm", id)).code).toBe(0);
  expect(await acknowledged()).toEqual([false, true, false]);
  const { stdout, stderr } = await typing("YES\ny\n", "confirm", id);
  expect(stderr).not.toContain("Point it");
  expect(stdout).toContain("is confirmed");
});

test("an action can neither steer the terminal nor pass for a line of the inbox", async () => {
  const { id } = await park(["Wipe\u001b[2J\n  [x] 2. Forged"]);
  const { stdout } = await typing("", "inbox");
  expect(stdout).toContain("Wipe\\u001b[2J");
  expect(stdout).not.toMatch(/^ {2}\[x\]/m);
  expect((await typing("n\n", "confirm", id)).stderr).not.toContain("\u001b[2J");
});

test("a decision takes --answer or, at a terminal, an option's number", async () => {
  const decisions = ["DW-1", "DW-2"].map((id) => ({ id, question: "Which?", options: ["Tea", "Coffee"] }));
  await script(project, [
    { when: { prompt: "Story one" }, toolCalls: [writing("a", "a"), finishing("done", { deferred: ["A", "B"] })] },
    { reply: `\`\`\`json\n${JSON.stringify({ decisions })}\n\`\`\`` },
  ]);
  await project.write("shop.yaml", "name: shop\nmodel: dry/any\nstories: [{ key: one, title: First }]");
  await project.consort("backlog", "run", "shop.yaml");
  expect((await project.consort("backlog", "triage", "shop")).stdout).toMatch(/Question: Which\?.*--answer TEXT/s);

  const [first, second] = (await project.json("inbox")).items.map(({ id }) => id);
  expect((await project.consort("confirm", first, "--yes")).code).toBe(2);
  expect((await project.json("confirm", first, "--answer", "Water")).answer).toBe("Water");
  const late = await project.consort("confirm", first, "--answer", "Tea");
  expect(late.stderr).toMatch(/Already answered by \w+; yours was not recorded. The answer that stands: Water/);
  expect([late.code, (await project.consort("confirm", first, "--answer", "Water")).code]).toEqual([1, 0]);
  expect(JSON.parse((await typing("2\n", "confirm", second, "--json")).stdout).answer).toBe("Coffee");
});
