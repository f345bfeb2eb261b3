import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { calling, finish, stories, write } from "../../support/backlogs.ts";
import { endingAsNamed, refusing } from "../../support/failing.ts";
import { supervised, withBlock } from "../../support/protocols.ts";
import { createProject, type Project, runIdIn } from "./project.ts";

let project: Project;
beforeEach(async () => {
  project = await createProject();
  await project.serve();
});
afterEach(() => project.close());

const out = async (...args: string[]) => (await project.consort(...args)).stdout;
const put = (name: string, document: object) =>
  project.write(`${name}.yaml`, JSON.stringify({ name, model: "openai/gpt-5-mini", ...document }));

test("a failed worker shows beside every status of its run and its sweep, which still exit 0", async () => {
  project.provider.respond = refusing("y");
  await put("team", { ...supervised(["x", "y"]), experiment: { replicates: 2 } });
  const { code, stderr } = await project.consort("run", "team.yaml");
  const id = runIdIn(stderr);
  expect([code, stderr]).toEqual([0, expect.stringContaining("Run completed (1 node failed)")]);
  expect(stderr).toContain(`Failed: y. See what happened with: consort show ${id} y`);
  for (const args of [["runs"], ["show", id], ["cancel", id]])
    expect(await out(...args)).toContain("completed (1 node failed)");

  const summary = expect.stringContaining("2 of 2 runs, 2 with a failed node");
  expect(await project.consort("sweep", "team.yaml")).toMatchObject({ code: 0, stderr: summary });
  expect(await out("experiments", "team")).toEqual(summary);
  expect(await out("results", "team")).toContain("completed (1 node failed)");
});

test("a run with nothing to do, the board and the list all point at an earlier run's open park", async () => {
  project.provider.respond = endingAsNamed;
  await put("shop", { stories: stories("parked") });
  await project.consort("backlog", "run", "shop.yaml");
  const advice = expect.stringContaining("shop has 1 open park. See: consort inbox --backlog shop");
  expect(await project.consort("backlog", "run", "shop.yaml")).toMatchObject({ code: 0, stderr: advice });
  expect(await project.consort("backlog", "show", "shop")).toMatchObject({ code: 0, stderr: advice });
  expect(await out("backlog", "list")).toMatch(/shop .* 1 open park/);
});

test("a blocked bundle is named by its title", async () => {
  project.provider.respond = () => calling(write("a.md", "a"), finish("done", { deferred: ["Slow"] }));
  await put("shop", { stories: stories("a"), triage: { system: "triage" } });
  await project.consort("backlog", "run", "shop.yaml");
  const sorted = withBlock("Sorted.", { bundles: [{ title: "Speed it up", ids: ["DW-1"] }] });
  project.provider.respond = ({ system }) => (system === "triage" ? sorted : calling(finish("blocked")));
  const { code, stdout, stderr } = await project.consort("backlog", "triage", "shop");
  expect([code, stdout]).toEqual([3, expect.stringMatching(/bundle-\S+ +escalated +Speed it up: It is blocked/)]);
  expect(stderr).toContain("Run paused (1 bundle escalated)");
});

test("a commit's short id gives its patch, alone on stdout, and its files", async () => {
  project.provider.respond = endingAsNamed;
  await put("shop", { stories: stories("a", "b") });
  const short = (await project.json("backlog", "run", "shop.yaml")).stories[0].commit.slice(0, 7);
  expect(await project.consort("backlog", "diff", "shop", short)).toMatchObject({
    code: 0,
    stdout: "diff --git a/a.md b/a.md\nnew file mode 100644\n--- /dev/null\n+++ b/a.md\n@@ -0,0 +1,1 @@\n+About a\n",
    stderr: expect.stringContaining("a: Title of a"),
  });
  await project.consort("backlog", "download", "shop", "then", "--commit", short);
  expect(await readdir(join(project.cwd, "then"))).toEqual(["a.md"]);
  expect(await project.consort("backlog", "download", "shop", "then", "--commit", "ab")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--commit: must be a commit's id, or at least its first 4 characters"),
  });
});
