import { mkdir, readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { extract } from "tar";
import { afterEach, beforeEach, expect, test } from "vitest";
import { apiOf } from "../../support/api.ts";
import { createProject, heldReply, type Project } from "./project.ts";

let project: Project;
beforeEach(async () => {
  project = await createProject();
});
afterEach(() => project.close());

async function unpack(file: string, name: string) {
  await mkdir(join(project.cwd, name));
  await extract({ file, cwd: join(project.cwd, name) });
}

test("a backup made in mid-run restores with its secrets and large replies, and the run goes on from it", async () => {
  const [large, held] = ["語".repeat(50_000), heldReply("ok")];
  const { provider } = project;
  provider.respond = () => [large, held.reply][provider.calls.length - 1] ?? "restored";
  const server = await project.serve();
  const api = apiOf(() => server);
  await api.ok("PUT", "/v1/connections/fake", provider.connection());
  const id = await api.start({ model: "fake/model", nodes: { a: { prompt: "Go." }, b: {} }, edges: [["a", "b"]] });
  await expect.poll(() => provider.calls.length).toBe(2);

  const { file } = await project.json("backup", "team.tar.gz");
  held.release();
  expect(await api.wait(id)).toMatchObject({ status: "completed", output: "ok" });

  expect((await stat(file)).mode & 0o077).toBe(0);
  expect((await readdir(project.folder)).filter((name) => name.includes("backup"))).toEqual([]);
  await unpack(file, "restored");
  expect((await readdir(join(project.cwd, "restored"))).sort()).toEqual(["blobs", "secrets.json", "table", "table.db"]);
  expect(await project.json("resume", id, "--data", "restored")).toMatchObject({ output: "restored" });
  expect([provider.calls.length, provider.calls[2].prompt]).toEqual([3, expect.stringContaining(large)]);
});

test("a folder of an earlier release is backed up whole", async () => {
  await unpack("test/fixtures/folder-1.tar.gz", "released");

  const { file } = await project.json("backup", "team.tar.gz", "--data", "released");
  await unpack(file, "restored");

  const [before, after] = [
    await project.json("runs", "--data", "released"),
    await project.json("runs", "--data", "restored"),
  ];
  expect(before.items.length).toBeGreaterThan(5);
  expect(after).toEqual(before);
});

test("a backup replaces no file, makes no data folder, and isn't of a deployment", async () => {
  expect(await project.consort("backup", "new.tar.gz")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("not a data folder"),
  });
  const remote = project.start(["backup", "new.tar.gz"], { env: { CONSORT_URL: "http://127.0.0.1:1" } });
  expect(await remote.done).toMatchObject({ code: 2, stderr: expect.stringContaining("CONSORT_URL") });
  expect(await readdir(project.cwd)).toEqual(["chain.yaml"]);

  await project.consort("runs");
  expect(await project.consort("backup", "chain.yaml")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("exists"),
  });
  expect(await readFile(join(project.cwd, "chain.yaml"), "utf8")).toContain("name: chain");
});
