import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { stories } from "../../support/backlogs.ts";
import { cli } from "../../support/cli.ts";
import { makeProject, node, parked } from "../../support/runner.ts";
import { useWorld } from "../../support/world.ts";

const world = useWorld();
const { api } = world;

test("one story passes, one is repaired from its tests' output, one parks, and uncommitted work stays as it was", async () => {
  const project = await makeProject(world, {
    backlog: { verify: [{ command: "test" }], stories: stories("cart", "sum", "domain") },
    plan: {
      sum: [
        { write: { "sum.mjs": "export const sum = (a, b) => a - b;\n", "sum.md": "Sums.\n" } },
        { write: { "sum.mjs": "export const sum = (a, b) => b + a;\n" } },
      ],
      domain: [{ write: { CNAME: "shop.example\n" }, result: parked("Buy the domain") }],
    },
  });
  const { backlog, repository, agent } = project;
  repository.write({ "README.md": "Staged.\n", "staged.txt": "New.\n" });
  repository.git("add", ".");
  repository.write({ "README.md": "Staged, then edited.\n", "notes.txt": "Untracked.\n" });
  const uncommitted = () => [["status", "--short"], ["diff"], ["diff", "--cached"]].map((a) => repository.git(...a));
  const before = uncommitted();
  project.start();

  const run = await project.ended(await backlog.start());

  expect(run.status).toBe("awaiting_operator");
  expect(await backlog.board()).toEqual({ cart: "done", sum: "done", domain: "awaiting_operator" });
  expect(repository.subjects()).toEqual([
    "cart: Title of cart",
    "sum: Title of sum",
    "domain: Title of domain (awaiting operator)",
  ]);
  expect(repository.changedBy("main^")).toEqual(["sum.md", "sum.mjs"]);
  expect(agent.calls().map(({ story }) => story)).toEqual(["cart", "sum", "sum", "domain"]);
  expect(agent.calls()[2].prompt).toMatch(/Failed: the command test succeeds.*two and two make four/s);
  expect(uncommitted()).toEqual(before);
  expect([repository.read("notes.txt"), repository.read("CNAME")]).toEqual(["Untracked.\n", "shop.example\n"]);
  expect(repository.leftovers()).toEqual([]);
  expect(readdirSync(`${repository.folder}.worktrees`)).toEqual([]);
});

test("a title made of shell and flags stays text, and the agent is not given the runner's key", async () => {
  const title = "$(touch x); --help";
  const project = await makeProject(world, {
    backlog: { commitMessage: "{{title}}", stories: [{ key: "a..b.lock", title }] },
  });
  const { repository, agent } = project;
  project.start();

  expect((await project.ended(await project.backlog.start())).status).toBe("completed");
  expect(repository.subjects()).toEqual([title]);
  expect(repository.changedBy()).toEqual(["a..b.lock.md"]);
  expect(repository.git("status", "--short")).toBe("");
  expect(existsSync("x")).toBe(false);
  expect(agent.calls()).toMatchObject([{ prompt: expect.stringContaining(title), variables: ["CONSORT_RESULT"] }]);
});

test("a reviewer works on the story's files, and its mending is checked and is in the one commit", async () => {
  const project = await makeProject(world, {
    backlog: { review: { trigger: "always" }, verify: [{ exists: "cart.md" }], stories: stories("cart") },
    plan: { cart: [{ write: { "cart.md": "Teh cart\n" } }, { read: ["cart.md"], write: { "cart.md": "The cart\n" } }] },
  });
  project.start();

  const run = await project.ended(await project.backlog.start());

  expect((await project.jobs(run.id)).map(({ type }) => type)).toEqual([
    "agent",
    "verify",
    "agent",
    "verify",
    "commit",
  ]);
  expect(project.agent.calls()[1]).toMatchObject({
    prompt: expect.stringMatching(/^review\n.*cart\.md \(added\)/s),
    seen: { "cart.md": "Teh cart\n" },
  });
  expect(project.repository.subjects()).toHaveLength(1);
  expect(project.repository.read("cart.md")).toBe("The cart\n");
});

test("a triage reads a throwaway copy of the branch, and its bundle is committed like a story", async () => {
  const bundles = [{ title: "Mend the typo", ids: ["DW-1"] }];
  const project = await makeProject(world, {
    backlog: { stories: stories("cart") },
    plan: {
      cart: [{ write: { "cart.md": "Teh\n" }, result: { status: "done", summary: "Built.", deferred: ["A typo"] } }],
      triage: [{ read: ["cart.md"], write: { "scratch.txt": "" }, result: { bundles } }],
    },
  });
  const { backlog, repository } = project;
  project.start();
  await project.ended(await backlog.start());

  expect((await project.ended(await backlog.start("triages"))).status).toBe("completed");
  expect(project.agent.calls()[1]).toMatchObject({ story: "triage", seen: { "cart.md": "Teh\n" } });
  expect(await backlog.ledger()).toMatchObject([{ id: "DW-1", status: "closed" }]);
  expect(repository.subjects()[1]).toMatch(/^bundle-.*: Mend the typo$/);
  expect(repository.lines("ls-files")).not.toContain("scratch.txt");
  expect(repository.leftovers()).toEqual([]);
});

test("a park with no change is an empty commit, and reverifying it waits for a runner, whose key can't confirm it", async () => {
  const project = await makeProject(world, {
    backlog: { verify: [{ command: "test" }], stories: stories("domain") },
    plan: { domain: [{ result: parked("Buy the domain") }] },
  });
  const { backlog, repository, key } = project;
  const runner = project.start();
  const run = await project.ended(await backlog.start());
  await runner.stop();
  const path = `/v1/parks/${(await backlog.parks())[0].id}`;
  const confirm = () => api.ok("POST", `${path}/confirm`, { actions: [0], reverify: true });
  expect([repository.subjects().length, repository.changedBy()]).toEqual([1, []]);
  expect((await api.send("POST", `${path}/confirm`, { actions: [0] }, { key })).status).toBe(403);
  expect((await api.send("GET", `/v1/runs/${run.id}`, undefined, { key })).status).toBe(403);

  repository.commit("Break it", { "sum.mjs": "export const sum = () => 5;\n" });
  expect(await confirm()).toMatchObject({ state: "open", reverification: { state: "pending" } });
  project.start();
  await expect
    .poll(() => api.get(path))
    .toMatchObject({ state: "open", reverification: { failure: expect.stringContaining("the command test") } });

  repository.git("revert", "--no-edit", "HEAD");
  await confirm();
  await expect.poll(backlog.board).toEqual({ domain: "done" });
  expect(await api.get(path)).not.toHaveProperty("reverification");
  expect(repository.leftovers()).toEqual([]);
});

test("a conflict escalates with the branch kept, leftover markers escalate again, and resolving them commits", async () => {
  const project = await makeProject(world, {
    backlog: { stories: stories("cart") },
    plan: {
      cart: [
        { write: { "README.md": "A shop with a cart.\n" }, until: "moved" },
        { read: ["README.md"] },
        { write: { "README.md": "A fine shop with a cart.\n" } },
      ],
    },
  });
  const { backlog, repository, agent } = project;
  project.start();
  const id = await backlog.start();
  await expect.poll(agent.calls).toHaveLength(1);
  repository.commit("Praise it", { "README.md": "A fine shop.\n" });
  agent.allow("moved");

  const { status, error } = await project.ended(id);
  expect([status, error.code]).toEqual(["paused", "merge_conflict"]);
  const [branch] = /consort\/[\w-]+/.exec(error.message);
  expect(repository.git("show", `${branch}:README.md`)).toBe("A shop with a cart.");

  expect((await api.resume(id)).error.code).toBe("merge_conflict");
  expect(agent.calls()[1].seen["README.md"]).toMatch(/^<{7} .*with a cart.*A fine shop.*>{7} /s);
  expect(repository.subjects()).toEqual(["Praise it"]);

  expect((await api.resume(id)).status).toBe("completed");
  expect(repository.subjects()).toEqual(["Praise it", "cart: Title of cart"]);
  expect(repository.read("README.md")).toBe("A fine shop with a cart.\n");
  expect(repository.leftovers()).toEqual([]);
});

test("a command that the runner doesn't name and a spent quota each pause the run, and use up no attempt", async () => {
  const project = await makeProject(world, {
    backlog: { limits: { maxAttempts: 1 }, verify: [{ command: "lint" }], stories: stories("cart") },
    plan: { cart: [{ result: null, print: "You have hit your usage limit", exit: 1 }, { write: { "cart.md": "" } }] },
  });
  const runner = project.start();
  const id = await project.backlog.start();

  expect(await project.ended(id)).toMatchObject({
    status: "paused",
    error: { code: "runner_failed", message: expect.stringContaining("usage limit") },
  });
  expect(await api.resume(id)).toMatchObject({
    status: "paused",
    error: { code: "runner_refused", message: expect.stringContaining('names no command "lint"') },
  });
  await runner.stop();
  project.start({ commands: { lint: node("") } });
  expect((await api.resume(id)).status).toBe("completed");
  expect(project.agent.calls()).toHaveLength(2);
});

test("a log and a diff too large for a request are cut, and the story is committed whole", async () => {
  const content = '"\u0001é\n'.repeat(500_000);
  const project = await makeProject(world, {
    backlog: { stories: stories("big") },
    plan: { big: [{ write: { "big.txt": content }, print: `${"\u0001".repeat(1_500_000)}the end` }] },
  });
  project.start();

  const run = await project.ended(await project.backlog.start());

  expect(run.status).toBe("completed");
  const [{ log, diff }] = await project.jobs(run.id);
  expect([log.slice(0, 7), log.includes("the end")]).toEqual(["\n[cut]\n", true]);
  expect([diff.slice(0, 10), diff.slice(-7)]).toEqual(["diff --git", "\n[cut]\n"]);
  expect(project.repository.read("big.txt") === content).toBe(true);
});

test("the CLI doesn't offer to download the draft of a story that a runner has", async () => {
  const project = await makeProject(world, {
    backlog: { stories: stories("cart") },
    plan: { cart: [{ result: { status: "blocked", summary: "Which cart?" } }] },
  });
  project.start();
  const { id } = await project.ended(await project.backlog.start());

  const { url, apiKey } = world.deployment();
  const { stderr } = await cli(["show", id], { env: { CONSORT_URL: url, CONSORT_API_KEY: apiKey } });
  expect(stderr).toContain(`backlog journal ${project.backlog.name} cart`);
  expect(stderr).not.toContain("--draft");
});
