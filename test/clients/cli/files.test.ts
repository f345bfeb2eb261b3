import { mkdir, readdir, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { hashOf, pdf, png } from "../../support/files.ts";
import { createProject, type Project } from "./project.ts";

const TEAM = `name: reader
model: openai/gpt-5-mini
inputs: { doc: file, hint: { type: string, default: none } }
nodes:
  read:
    prompt: { file: ./prompts/read.md }
    attach: [input.doc]
  count: { type: script, file: count.js, output: { bytes: integer } }
edges:
  - [read, count]
experiment:
  cases: { dataset: scans, files: ./scans }
  factors:
    wording: { bind: [nodes.read.prompt], levels: [{ file: prompts/read.md }] }
`;

let project: Project;
const hashes = () => project.provider.calls.map(({ files }) => files[0]?.sha256);

beforeAll(async () => {
  project = await createProject();
  for (const folder of ["team/prompts", "team/scans"]) await mkdir(join(project.cwd, folder), { recursive: true });
  await project.write("team/team.yaml", TEAM);
  await project.write("team/count.js", "function main({ inputs }) { return { bytes: inputs.doc.bytes }; }");
  await project.write("a.png", png());
  await project.serve();
});
afterAll(() => project.close());
beforeEach(async () => {
  project.provider.calls.length = 0;
  await project.write("team/prompts/read.md", "\ufeffRead it.\r\nHint: {{input.hint}}");
});

test("--input-file uploads a file and reads any other input as text, and prompts and code are read beside the protocol", async () => {
  const content = await pdf(2);
  await project.write("Rechnung ä.pdf", content);
  await project.write("hint.txt", "totals");
  const flags = ["--input-file", "doc=Rechnung ä.pdf", "--input-file", "hint=hint.txt"];
  expect((await project.json("run", "team/team.yaml", ...flags)).fields).toEqual({ bytes: content.length });
  expect(project.provider.calls).toMatchObject([
    { prompt: "Attached as doc:Read it.\nHint: totals", files: [{ sha256: hashOf(content) }] },
  ]);
  const { stdout } = await project.consort("preview", "team/team.yaml", "read", ...flags);
  expect(stdout).toContain("doc: Rechnung ä.pdf (application/pdf, 2 pages, ");
  const left = await readdir(join(project.folder, "blobs/uploads"), { recursive: true, withFileTypes: true });
  expect(left.filter((entry) => entry.isFile())).toEqual([]);
});

test.each([
  ["--input-file", "doc=big.pdf", Buffer.alloc(20 * 1024 * 1024 + 1), "big.pdf: is over the limit of 20 MB for a file"],
  ["--input-file", "doc=b.png", Buffer.from("1f8b080000", "hex"), "b.png: has the format gz; a file must be"],
  ["--input", "doc=a.png", png(), '"doc" is a file, so give it as --input-file doc=PATH'],
])("%s %s is refused", async (flag, pair, content, message) => {
  await project.write(pair.slice("doc=".length), content);
  expect((await project.consort("run", "team/team.yaml", flag, pair)).stderr).toContain(message);
});

test("a slip in a prompt's file is shown there, and a file that is missing or far away in the protocol", async () => {
  await project.write("team/prompts/read.md", "Read it.\nSee {{input.hnit}}");
  expect((await project.consort("publish", "team/team.yaml")).stderr).toContain("team/prompts/read.md:2:5");
  const outside = join(process.cwd(), "package.json");
  await project.write(
    "far.yaml",
    `name: far\nnodes:\n  a: { prompt: { file: gone.md }, system: { file: ${outside} } }`,
  );
  const { stderr } = await project.consort("check", "far.yaml");
  expect(stderr).toMatch(/far\.yaml:3:\d+.*gone\.md: no such file/);
  expect(stderr).toContain("is outside the folder of far.yaml");
});

test("a sweep sends the files that its cases name, and runs again only those that have changed", async () => {
  for (const shade of [1, 2]) await project.write(`team/scans/${shade}.png`, png(shade));
  await project.write("team/scans/unnamed.bin", Buffer.alloc(9));
  await project.write("scans.csv", "doc,hint\n1.png,a\n.\\2.png,b\n");
  await project.consort("dataset", "add", "scans", "scans.csv");
  expect(await project.consort("sweep", "team/team.yaml")).toMatchObject({ code: 0 });
  expect(hashes().sort()).toEqual([png(1), png(2)].map(hashOf).sort());
  await project.write("team/scans/2.png", png(3));
  await project.consort("sweep", "team/team.yaml");
  expect(hashes().slice(2)).toEqual([hashOf(png(3))]);

  const link = join(project.cwd, "team/scans/2.png");
  await rm(link);
  await symlink(join(process.cwd(), "package.json"), link);
  expect((await project.consort("sweep", "team/team.yaml")).stderr).toContain("2.png: is outside the folder");
});

test("--watch runs again when a prompt's file is saved", async () => {
  const { child, output } = project.start(["run", "team/team.yaml", "--watch", "--input-file", "doc=a.png"]);
  onTestFinished(() => void child.kill("SIGKILL"));
  await expect.poll(() => output.stderr).toContain("Watching ");
  await project.write("team/prompts/read.md", "Look again.");
  await expect.poll(() => project.provider.calls[1]?.prompt).toBe("Attached as doc:Look again.");
});
