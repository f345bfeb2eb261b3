import { afterAll, beforeAll, expect, test } from "vitest";
import { apiOf } from "../../support/api.ts";
import { CHAIN, createProject, type Project } from "./project.ts";

let project: Project;
let [a, b, again] = ["", "", ""];

beforeAll(async () => {
  project = await createProject(({ prompt }) => (prompt.startsWith("Conclude") ? "Same\n\u001b[2JNew" : "Same\nOld"));
  const server = await project.serve();
  a = (await project.json("run", "chain.yaml")).id;
  await project.write("chain.yaml", CHAIN.replace("Finish.", "Conclude."));
  b = (await project.json("run", "chain.yaml")).id;
  const api = apiOf(() => server);
  again = (await api.ok("POST", "/v1/runs", { protocol: "chain", revision: 2, reuse: { run: a } })).id;
  await api.wait(again);
});
afterAll(() => project.close());

test("diff gives each run's totals and the lines that differ, with a model's control characters escaped", async () => {
  const { stdout, stderr, code } = await project.typing("", "diff", a, b);
  expect(stdout).toMatch(
    new RegExp(`^- A  ${a}  chain revision 1  completed  2 calls, .*\n\\+ B  ${b}  chain revision 2`),
  );
  expect(stdout).toContain("── second: prompt, text\nA: 1 call,");
  expect(stdout).toContain("prompt\n  -Finish.\n  +Conclude.\n");
  expect(stdout).toContain("text\n   Same\n  -Old\n  +\\u001b[2JNew\n");
  expect(stdout).not.toContain("── first");
  expect([code, stderr.trim()]).toEqual([0, "1 turn differs."]);
});

test("--exit-code tells a script whether the runs differ", async () => {
  expect((await project.consort("diff", a, b, "--exit-code")).code).toBe(1);
  expect(await project.consort("diff", b, again, "--exit-code")).toMatchObject({
    code: 0,
    stderr: "\nNo turn differs.\n",
  });
});

test("a run alone is compared with the one that it reused, and --all shows what was reused", async () => {
  const { stdout } = await project.consort("diff", again, "--all");
  expect(stdout).toMatch(new RegExp(`^- A  ${a}.*\n\\+ B  ${again}.*1 call, .*; reused 1 call`));
  expect(stdout).toMatch(/── first: same\nA: 1 call.* · B: reused 1 call/);
  expect(await project.consort("diff", a)).toMatchObject({ code: 2, stderr: expect.stringContaining("reused no run") });
});

test("--json prints the API's list, and --limit says when it cuts that short", async () => {
  expect(await project.json("diff", a, b)).toMatchObject({
    items: [{ differences: ["prompt", "text"] }],
    nextCursor: null,
  });
  expect((await project.consort("diff", a, b, "--all", "--limit", "1")).stderr).toContain("raise --limit");
  expect(await project.json("diff", a, "run_none")).toMatchObject({ status: 404 });
});
