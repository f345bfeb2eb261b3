import { execFileSync } from "node:child_process";
import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { changeBacklogRecord } from "../../lib/store/backlogs.ts";
import { readCommit, writeCommit } from "../../lib/store/commits.ts";
import { putBacklog, stories } from "../support/backlogs.ts";
import { numbered } from "../support/protocols.ts";
import { makeProject } from "../support/runner.ts";
import { useWorld } from "../support/world.ts";

const world = useWorld();
const { api, deployment } = world;

type Files = Record<string, string>;

/** Uploads the files, and reads the commit that this made. */
async function commitOf(backlog, files: Record<string, string | null>) {
  await backlog.upload(files);
  return api.get(`${backlog.path}/commits/${(await api.get(backlog.path)).commit}`);
}

/** What git makes of these files, given the patch. */
async function applied(files: Files, patch: string): Promise<Files> {
  const cwd = await mkdtemp(join(tmpdir(), "consort-patch-"));
  onTestFinished(() => rm(cwd, { recursive: true }));
  for (const [path, text] of Object.entries(files)) await writeFile(join(cwd, path), text);
  execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd, input: patch });
  const read = async (path: string) => [path, await readFile(join(cwd, path), "utf8")];
  return Object.fromEntries(await Promise.all((await readdir(cwd)).map(read)));
}

test("git turns a commit's parent into the commit with its patch, whatever the files' names and line ends", async () => {
  const backlog = await putBacklog(api, { stories: [] });
  const before = {
    "a b.md": "one\ntwo\n",
    "gone.md": "bye",
    "库存.md": "\uFEFFx\r\ny\r\n",
    all: numbered(900).join("\n"),
  };
  const after = { "a b.md": "one\n2", "库存.md": "\uFEFFx\r\nz\r\n", empty: "", all: numbered(900, "m").join("\n") };
  expect(await applied({}, (await commitOf(backlog, before)).patch)).toEqual(before);
  const { patch, omitted, truncated } = await commitOf(backlog, { ...after, "gone.md": null });
  expect([await applied(before, patch), omitted, truncated]).toEqual([after, [], false]);
});

test("a diff keeps to its limits, names each file that it leaves out, and still has the others", async () => {
  const backlog = await putBacklog(api, { stories: [] });
  const large = `${"é".repeat(150_000)}\n`;
  const { patch, omitted } = await commitOf(backlog, { a: large, b: large, c: "\n".repeat(20_001), d: "small\n" });
  expect(await applied({}, patch)).toEqual({ a: large, d: "small\n" });
  expect(omitted).toEqual([
    { path: "b", reason: "it doesn't fit in the diff's 500 KB" },
    { path: "c", reason: "it has over 20,000 lines" },
  ]);
});

test("the start of an id names its commit wherever an id does", async () => {
  const backlog = await putBacklog(api, { stories: [] });
  const first = await commitOf(backlog, { "a.md": "first" });
  await backlog.upload({ "a.md": "second", "b.md": "b" });
  const short = first.id.slice(0, 7);
  expect(await api.get(`${backlog.path}/commits/${short}`)).toEqual(first);
  expect([await backlog.files(`?commit=${short}`), await backlog.read(`a.md?commit=${short}`)]).toEqual([
    ["a.md"],
    "first",
  ]);

  const refusal = async (id: string) => (await api.send("GET", `${backlog.path}/commits/${id}`)).body;
  expect(await refusal("abc")).toMatchObject({ status: 422, detail: expect.stringContaining("first 4 characters") });
  expect(await refusal("0".repeat(12))).toMatchObject({ status: 404, detail: expect.stringContaining("no commit") });
});

test("a start that two commits share is refused with both their ids", async () => {
  const backlog = await putBacklog(api, { stories: [] });
  const { id } = await commitOf(backlog, { "a.md": "a" });
  const { platform } = deployment();
  // Ids are hashes, so the second commit shares the start through its id in git.
  const git = { commit: id.slice(0, 7).padEnd(40, "0"), branch: "main", runner: "bench" };
  const first = await readCommit(platform, backlog.name, id);
  const other = await writeCommit(platform, backlog.name, { ...first, parent: id, git });
  await changeBacklogRecord(platform, backlog.name, (record) => ({ ...record, commit: other }));

  const { status, body } = await api.send("GET", `${backlog.path}/commits/${id.slice(0, 7)}`);
  const message = `"${id.slice(0, 7)}" is the start of 2 commits: ${other}, ${id}`;
  expect([status, body.errors]).toEqual([422, [{ path: "commit", message }]]);
  expect((await api.get(`${backlog.path}/commits/${id}`)).id).toBe(id);
});

test("a runner's commit is found by its id in git, and has the runner's patch until its run is deleted", async () => {
  const project = await makeProject(world, { backlog: { stories: stories("cart") } });
  project.start();
  const run = await project.ended(await project.backlog.start());
  const path = `${project.backlog.path}/commits/${run.stories[0].git.commit.slice(0, 7)}`;
  expect((await api.get(path)).patch).toContain("+About cart");
  await api.ok("DELETE", `/v1/runs/${run.id}`);
  expect(await api.get(path)).toMatchObject({ id: run.stories[0].commit, patch: null });
});
