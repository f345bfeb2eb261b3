import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { readDictionary } from "../../../lib/clients/cli/files/dictionary.ts";
import { download } from "../../../lib/clients/cli/files/download.ts";
import { upload } from "../../../lib/clients/cli/files/upload.ts";
import { transferBar } from "../../../lib/clients/cli/text/dataset.ts";
import { render } from "../../../lib/clients/cli/text/text.ts";
import { sha256 } from "../../../lib/store/hash.ts";
import { useWorld } from "../../support/world.ts";

const { deployment } = useWorld();
const blobs = () => deployment().platform.blobs;

let dir: string;
let file: string;
beforeEach(async () => {
  dir = await mkdtemp(join(tmpdir(), "consort-test-"));
  file = join(dir, "file");
});
afterEach(() => rm(dir, { recursive: true, force: true }));

const CODEBOOK = [
  { name: "age", description: "Age", units: "years", role: "feature", stats: { max: "92" } },
  { name: "sex", codes: "0=female; 1=male" },
  { name: "id" },
];
const MEANINGS = { age: "Age (units: years)", sex: "(codes: 0=female; 1=male)" };

test.each([
  ["a map", "age: In years\ncolumns: How many\n", { age: "In years", columns: "How many" }],
  ["a codebook, less its statistics", JSON.stringify({ dataset: "d", columns: CODEBOOK }), MEANINGS],
  ["a list of columns", JSON.stringify(CODEBOOK), MEANINGS],
])("a dictionary may be %s", async (_, text, expected) => {
  await writeFile(file, text);
  expect(await readDictionary(file)).toEqual(expected);
});

test.each([
  ["age: In years\nsex: [1, 2]\n", { path: "sex", line: 2 }],
  ["column,meaning\nage,In years\n", { message: expect.stringContaining("YAML or JSON") }],
])("the dictionary %j is refused, with the place or the cause", async (text, fault) => {
  await writeFile(file, text);
  await expect(readDictionary(file)).rejects.toMatchObject({ problem: { errors: [{ file, ...fault }] } });
});

test("an upload reports its progress piece by piece, up to the whole", async () => {
  const bytes = 1024 * 1024;
  const sent: number[] = [];
  await writeFile(file, Buffer.alloc(bytes));
  await upload(file, await blobs().uploadUrl("up/whole", bytes), (total) => sent.push(total));

  expect([sent.length > 1, sent.at(-1), (await blobs().get("up/whole")).length]).toEqual([true, bytes, bytes]);
  expect(render(transferBar(bytes / 2, bytes))).toBe(`${"█".repeat(12)}${"░".repeat(12)} 50% of 1.0 MB`);
});

test("a file that changed size since its URL was signed is not stored", async () => {
  await writeFile(file, "short");
  await expect(upload(file, await blobs().uploadUrl("up/short", 100), () => {})).rejects.toThrow("upload failed");
  expect(await blobs().get("up/short")).toBeUndefined();
});

test("a download that is refused or doesn't match its hash leaves the earlier file as it was", async () => {
  await writeFile(file, "earlier");
  await blobs().put("down/a", Buffer.from("content"));

  await expect(download(await blobs().downloadUrl("down/absent", "a"), file)).rejects.toThrow("HTTP 404");
  await expect(download(await blobs().downloadUrl("down/a", "a"), file, sha256("other"))).rejects.toThrow("SHA-256");
  expect([await readdir(dir), await readFile(file, "utf8")]).toEqual([["file"], "earlier"]);
});
