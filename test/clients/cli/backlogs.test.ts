import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { createProject, finishing, type Project, parkIdIn, runIdIn, script, writing } from "./project.ts";

let project: Project;
let url: string;
beforeEach(async () => {
  project = await createProject();
  ({ url } = await project.serve());
});
afterEach(() => project.close());

const SHOP = `name: shop
model: dry/any
stories:
  - { key: one, title: First }
  - { key: two, title: Second, dependsOn: [one] }
`;

test("the example parks its second story, goes on, and has its finding triaged, all without a model", async () => {
  const file = (name: string) => resolve("examples/shop-launch", name);
  await project.consort("connection", "add", "dry", "--type", "scripted", "--rules", file("rules.yaml"));
  const { code, stdout, stderr } = await project.consort("backlog", "run", file("backlog.yaml"), "--model", "dry/any");
  expect(code).toBe(0);
  expect(stderr).toMatch(/2-domain: awaiting_operator.*3-sitemap: done.*Run awaiting_operator.*Scripted:/s);
  expect(stdout).toMatch(/1-storefront +done.*2-domain +awaiting_operator.*3-sitemap +done.*\[ \] 1\. Publish a DNS/s);
  expect(stdout).toContain(`consort confirm ${parkIdIn(stdout)}`);
  expect(stdout).not.toContain("unchecked");

  const out = async (...args: string[]) => (await project.consort(...args)).stdout;
  expect(await out("show", runIdIn(stderr))).toMatch(/Backlog +shop-launch, run.*3-sitemap +done.*Publish a DNS/s);
  expect(await out("backlog", "commits", "shop-launch")).toMatch(/2-domain: .* \(awaiting operator\)\n/);
  expect(await out("backlog", "journal", "shop-launch", "2-domain")).toMatch(/Owed: Publish.*✓ CNAME.*committed as/s);
  const review = ["3-sitemap", "--role", "review", "--model", "dry/any"];
  expect(await out("backlog", "preview", file("backlog.yaml"), ...review)).toContain("You review changes");
  expect(await out("backlog", "ledger", "shop-launch")).toMatch(/DW-1 +open +from 3-sitemap/);
  expect(await out("backlog", "triage", "shop-launch")).toMatch(/DW-1 +closed by bundle-.*bundle-\S+ +done/s);
  expect(await out("confirm", parkIdIn(stdout), "--yes", "--reverify")).toContain("2-domain is done");
  expect(await out("backlog", "show", "shop-launch")).toMatch(/Done +3 of 3/);
  expect(project.provider.calls).toEqual([]);
});

test("a story without checks shows as unchecked, and a blocked one pauses until a note reaches its agent", async () => {
  await script(project, [
    { when: { prompt: "Use port 8080" }, toolCalls: [writing("one.txt", "8080"), finishing("done")] },
    { when: { prompt: "Story one" }, toolCalls: [finishing("blocked", { summary: "Which port?" })] },
    { toolCalls: [writing("two.txt", "2"), finishing("done")] },
  ]);
  await project.write("shop.yaml", SHOP);
  const paused = await project.consort("backlog", "run", "shop.yaml");
  const id = runIdIn(paused.stderr);
  expect(paused.code).toBe(3);
  expect(paused.stdout).toMatch(/one +escalated +Which port\?/);
  expect(paused.stderr).toContain(`consort resume ${id} --note TEXT`);

  const second = await project.consort("backlog", "run", "shop.yaml", "--files", ".");
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining(`consort resume ${id}`) });
  expect((await project.json("backlog", "commits", "shop")).items).toEqual([]);

  const resumed = await project.consort("resume", id, "--note", "Use port 8080");
  expect(resumed.code).toBe(0);
  expect(resumed.stdout).toMatch(/one +done +commit \w+, unchecked\ntwo +done/);
});

test("a key that may only run can show and resume a backlog's paused run", async () => {
  await script(project, [{ toolCalls: [finishing("blocked", { summary: "Which port?" })] }]);
  await project.write("shop.yaml", SHOP);
  const id = runIdIn((await project.consort("backlog", "run", "shop.yaml")).stderr);
  const { key } = await project.json("key", "create", "runs", "--scope", "run");
  const consort = (...args: string[]) => project.start(args, { env: { CONSORT_URL: url, CONSORT_API_KEY: key } }).done;

  const advice = expect.stringContaining(`consort resume ${id} --note TEXT`);
  expect(await consort("show", id)).toMatchObject({ code: 0, stderr: advice });
  expect(await consort("resume", id)).toMatchObject({ code: 3, stderr: advice });
});

test("a deferred story fails the command, keeps its draft, and the stories that it held up say why", async () => {
  await script(project, [{ toolCalls: [writing("half.txt", "half"), finishing("done")] }]);
  await project.write("shop.yaml", `${SHOP}verify: [{ exists: whole.txt }]\n`);
  const { code, stdout, stderr } = await project.consort("backlog", "run", "shop.yaml");
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /one +deferred +It used up .*\)\. Failed: whole\.txt exists: There is no .*\ntwo +left +It waits for one to be done/,
  );
  expect(stderr).toContain("consort backlog download shop DIR --draft one");
  await project.consort("backlog", "download", "shop", "draft", "--draft", "one");
  expect(await readFile(join(project.cwd, "draft/half.txt"), "utf8")).toBe("half");
});

test("--model replaces each agent's own model, so a dry run reaches no provider", async () => {
  await script(project, [{ toolCalls: [writing("a.txt", "a"), finishing("done")] }]);
  const agents = "dev: { model: openai/a }\nreview: { model: openai/b, trigger: always }\ntriage: { model: openai/c }";
  await project.write("shop.yaml", `name: shop\n${agents}\nstories: [{ key: one, title: First }]`);
  const run = await project.json("backlog", "run", "shop.yaml", "--model", "dry/any");
  expect(run).toMatchObject({ status: "completed", backlog: "shop", usage: { modelCalls: 2 } });
  expect(JSON.stringify(await project.json("backlog", "show", "shop"))).not.toContain("openai");
  expect(project.provider.calls).toEqual([]);
});

test("check knows a backlog file, places its faults, and stores nothing, as preview stores nothing", async () => {
  await script(project, [{ reply: "Unused." }]);
  await project.write("shop.yaml", SHOP);
  await project.write("typo.yaml", SHOP.replace("[one]", "[once]"));
  await project.write("nameless.yaml", SHOP.replace("name: shop\n", ""));

  expect(await project.json("check", "shop.yaml")).toEqual({ problems: [], warnings: [] });
  for (const command of [["check"], ["backlog", "put"]]) {
    const typo = await project.consort(...command, "typo.yaml");
    expect(typo.code).toBe(1);
    expect(typo.stderr).toContain('typo.yaml:5:44: stories.1.dependsOn.0: unknown story "once"');
    expect((await project.consort(...command, "nameless.yaml")).stderr).toContain("name: is required");
  }
  expect((await project.consort("backlog", "preview", "shop.yaml", "two")).stdout).toContain("Story two: Second");
  expect((await project.consort("backlog", "preview", "shop.yaml")).stderr).toMatch(/^story: is required/);
  expect((await project.json("backlog", "list")).items).toEqual([]);
});

test("a file of the other kind is wrong usage, and the message names the right command", async () => {
  await project.write("shop.yaml", SHOP);
  expect(await project.consort("run", "shop.yaml")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("backlog run"),
  });
  expect(await project.consort("backlog", "run", "chain.yaml")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("is a protocol"),
  });
});

test("a backlog is scheduled, its runs are listed apart, and deleting it takes them too", async () => {
  await script(project, [{ reply: "Unused." }]);
  await project.write("shop.yaml", SHOP);
  await project.consort("backlog", "put", "shop.yaml");
  const add = ["schedule", "add", "leap", "--cron", "0 9 29 feb *", "--backlog"];
  expect((await project.consort(...add, "shop", "--action", "triage")).stdout).toMatch(/Does +triage backlog shop/);
  expect((await project.consort(...add, "other")).stderr).toContain("--backlog: ");
  expect((await project.consort(...add, "shop", "--protocol", "chain")).code).toBe(2);

  await project.consort("run", "chain.yaml");
  expect((await project.consort("backlog", "triage", "shop")).stdout).toContain("No ledger entry was waiting");
  const listed = (await project.consort("runs", "--backlog", "shop")).stdout;
  expect(listed).toMatch(/^RUN.*\nrun_\w+ +shop \(backlog triage\) +completed.*\n$/);
  await project.consort("delete", "backlog", "shop");
  expect((await project.json("runs")).items).toMatchObject([{ protocol: "chain" }]);
});
