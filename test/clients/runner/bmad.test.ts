import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../../support/cli.ts";
import { makeProject } from "../../support/runner.ts";
import { useWorld } from "../../support/world.ts";

const world = useWorld();

const FILES = {
  "plan/sprint-status.yaml": [
    "development_status:",
    "  1-1-sum: done",
    "  1-2-cart: ready-for-dev",
    "  1-3-domain: awaiting-operator",
  ].join("\n"),
  "plan/1-2-cart.md": "# Story 1.2: Total a cart\n\nAdd up its items.\n",
  "plan/1-3-domain.md": "---\noperator_actions: [Buy the domain]\n---\n# Story 1.3: Our domain\n",
};

/** A BMAD project in git, imported into `shop.yaml`, to which its owner has added a check. */
async function imported() {
  const project = await makeProject(world, { backlog: { stories: [] }, files: FILES, config: { backlogs: [] } });
  const { repository, pool } = project;
  const { url, apiKey } = world.deployment();
  const consort = (...args: string[]) =>
    cli(args, { cwd: repository.home, env: { CONSORT_URL: url, CONSORT_API_KEY: apiKey } });
  const name = `${pool}-shop`;
  const file = join(repository.home, "shop.yaml");
  const made = await consort("import", "bmad", "shop", "--name", name, "--pool", pool, "--out", file);
  expect(made).toMatchObject({ code: 0 });
  writeFileSync(file, `${readFileSync(file, "utf8")}verify: [{ command: test }]\n`);
  const board = async () => (await world.api.get(`/v1/backlogs/${name}`)).board;
  return { ...project, consort, name, board, serve: () => project.start({ backlogs: [name] }) };
}

test("a project imported with --pool is built in its repository, and importing again keeps its checks", async () => {
  const { consort, name, pool, repository, agent, board, serve } = await imported();
  await consort("backlog", "put", "shop.yaml");
  expect(await consort("import", "bmad", "shop", "--name", name, "--pool", pool)).toMatchObject({ code: 0 });
  serve();
  const { id } = await world.api.ok("POST", `/v1/backlogs/${name}/runs`, {});
  await expect.poll(async () => (await world.api.get(`/v1/runs/${id}`)).status).toBe("completed");

  expect(await board()).toEqual({ "1-1-sum": "done", "1-2-cart": "done", "1-3-domain": "awaiting_operator" });
  expect(repository.subjects()).toEqual(["1-2-cart: Total a cart"]);
  expect(agent.calls()).toMatchObject([{ prompt: expect.stringContaining("Add up its items.") }]);
  expect((await consort("backlog", "journal", name, "1-2-cart")).stdout).toContain("✓ the command test");
});

test("confirm --reverify waits for the runner, and confirms an imported park only while the branch passes", async () => {
  const { consort, name, repository, board, serve } = await imported();
  await consort("backlog", "put", "shop.yaml");
  const [park] = await world.api.list(`/v1/parks?backlog=${name}`);
  const confirm = () => consort("confirm", park.id, "--yes", "--reverify");
  serve();

  repository.commit("Break it", { "sum.mjs": "export const sum = () => 5;\n" });
  expect(await confirm()).toMatchObject({ code: 1, stderr: expect.stringContaining("two and two make four") });
  expect((await board())["1-3-domain"]).toBe("awaiting_operator");

  repository.git("revert", "--no-edit", "HEAD");
  expect(await confirm()).toMatchObject({ code: 0, stdout: expect.stringContaining("1-3-domain is done") });
  expect(repository.leftovers()).toEqual([]);
});

test("a runner's backlog refuses a dry run, which would be real, and a download, which would be empty", async () => {
  const { consort, name } = await imported();
  expect(await consort("backlog", "run", "shop.yaml", "--model", "dry/any")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("has a runner"),
  });
  expect((await world.api.send("GET", `/v1/backlogs/${name}`)).status).toBe(404);

  await consort("backlog", "put", "shop.yaml");
  expect(await consort("backlog", "download", name, "copy")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("on its branch main"),
  });
});
