import { mkdir, readdir, readFile, symlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { placeFiles } from "../../../lib/clients/cli/files/target-folder.ts";
import { createProject, finishing, type Project, script, writing } from "./project.ts";

let project: Project;
beforeEach(async () => {
  project = await createProject();
  await project.serve();
  await script(project, [{ toolCalls: [writing("a.txt", "worked"), finishing("done")] }]);
  await project.write("shop.yaml", "name: shop\nmodel: dry/any\nstories: [{ key: one, title: First }]");
  await project.consort("backlog", "put", "shop.yaml");
});
afterEach(() => project.close());

const at = (path: string) => join(project.cwd, path);
const read = (path: string) => readFile(at(path), "utf8");

async function fill(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(at(`${folder}/${path}`)), { recursive: true });
    await writeFile(at(`${folder}/${path}`), content);
  }
}

test("files come back byte for byte, though together they are more than a request holds", async () => {
  const files = {
    "bom.txt": "\ufeffone\r\ntwo\r\n",
    "empty.txt": "",
    "deep/é #1?&+.json": '{"a":  1}',
    constructor: "null",
    "quotes.txt": '"'.repeat(900_000),
    "full.txt": "x".repeat(1024 * 1024),
  };
  await fill("in", files);
  expect((await project.consort("backlog", "upload", "shop", "in")).stdout).toContain("Uploaded 6 files");
  expect((await project.json("backlog", "commits", "shop")).items).toHaveLength(2);
  expect((await project.consort("backlog", "download", "shop", "out")).stdout).toContain("Wrote 6 files");
  for (const [path, content] of Object.entries(files)) expect(await read(`out/${path}`), path).toBe(content);
});

test("an upload names each file that it can't take, and sends nothing of .git or a data folder", async () => {
  await fill(".", {
    "logo.png": new Uint8Array([0x89, 0x50, 0xff]),
    "wide.txt": Buffer.from("hi", "utf16le"),
    "huge.txt": "x".repeat(1024 * 1024 + 1),
    ".git/config": "private",
    "other/.consort/secrets.json": "private",
  });
  await symlink(at("shop.yaml"), at("link"));
  await project.consort("connection", "add", "dry", "--type", "scripted", "--rules", "rules.json", "--data", "kept");
  await project.consort("backlog", "put", "shop.yaml", "--data", "kept");
  const { code, stderr } = await project.consort("backlog", "upload", "shop", ".", "--data", "kept");
  expect(code).toBe(0);
  expect(stderr).toMatch(/link: is a symbolic link.*huge\.txt: is over.*logo\.png: is not UTF-8.*wide\.txt: is not/s);
  const { items } = await project.json("backlog", "download", "shop", "out", "--data", "kept");
  expect(items.map(({ path }) => path)).toEqual(["chain.yaml", "rules.json", "shop.yaml"]);
});

test("a path that a backlog can't hold is refused under its name on the disk", async () => {
  await fill("in", { "50%.txt": "half" });
  const { code, stderr } = await project.consort("backlog", "upload", "shop", "in");
  expect(code).toBe(1);
  expect(stderr).toMatch(/^in\/50%\.txt: .*percent sign/);
});

test("a download replaces other content only with --force, and until then writes nothing", async () => {
  await fill("in", { "a.txt": "old", "b.txt": "b" });
  const { commit } = await project.json("backlog", "upload", "shop", "in");
  await fill("in", { "a.txt": "new" });
  await project.consort("backlog", "upload", "shop", "in");
  await fill("out", { "a.txt": "own" });

  const refused = await project.consort("backlog", "download", "shop", "out");
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("out/a.txt: has other content; --force") });
  expect([await readdir(at("out")), await read("out/a.txt")]).toEqual([["a.txt"], "own"]);
  await project.consort("backlog", "download", "shop", "out", "--force", "--commit", commit);
  expect(await read("out/a.txt")).toBe("old");
  expect((await project.consort("backlog", "download", "shop", "in")).stdout).toContain("2 already matched");
});

test("a download never writes through a link, even with --force", async () => {
  await fill("in", { "docs/a.txt": "a", "b.txt": "b" });
  await project.consort("backlog", "upload", "shop", "in");
  await Promise.all([mkdir(at("out")), mkdir(at("elsewhere"))]);
  await symlink(at("elsewhere"), at("out/docs"));
  await symlink(at("elsewhere/b.txt"), at("out/b.txt"));
  const { code, stderr } = await project.consort("backlog", "download", "shop", "out", "--force");
  expect(code).toBe(1);
  expect(stderr).toMatch(/symbolic link out\/b\.txt.*symbolic link out\/docs/s);
  expect(await readdir(at("elsewhere"))).toEqual([]);
});

test("a listed path that leaves the folder, or enters .git or the data folder, is given no place", async () => {
  await mkdir(at("data"));
  const folder = { root: project.cwd, dataFolder: at("data"), force: true };
  for (const path of ["../a", "/a", "a/../../b", "..\\a", ".git/config", ".consort/server.json", "data/server.json"]) {
    await expect(placeFiles(folder, [{ path, bytes: 0, sha256: "" }]), path).rejects.toThrow("would lie");
  }
});

test("running again with --files never puts a starting file back over a story's work", async () => {
  await fill("in", { "a.txt": "start", "b.txt": "start" });
  await project.consort("backlog", "run", "shop.yaml", "--files", "in");
  await fill("in", { "b.txt": "edited" });
  const { stdout, stderr } = await project.consort("backlog", "run", "shop.yaml", "--files", "in");
  expect(stderr).toContain("Left out 1 file that stories have changed");
  expect(stdout).toBe("No story was left to do.\n");
  await project.consort("backlog", "download", "shop", "out");
  expect([await read("out/a.txt"), await read("out/b.txt")]).toEqual(["worked", "edited"]);
});
