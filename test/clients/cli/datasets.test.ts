import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { readOptionsSchema } from "../../../lib/store/dataset-options.ts";
import { sha256 } from "../../../lib/store/hash.ts";
import { createProject, type Project } from "./project.ts";

const CSV = `id,age,sick\n${Array.from({ length: 20 }, (_, i) => `${i},${i ? 30 + i : ""},${i % 2 ? "a" : "b"}`).join("\n")}\n`;
const ADD = ["dataset", "add", "cohort", "cohort.csv"];

let project: Project;
beforeEach(async () => {
  project = await createProject();
  await project.write("cohort.csv", CSV);
});
afterEach(() => project.close());

test("a dataset is added, listed, shown, downloaded and removed with no server", async () => {
  await project.write("meanings.yaml", "age: In years\n");
  const flags = ["--target", "sick", "--id-column", "id", "--test-size", "0.3", "--seed", "7"];
  const added = await project.json(...ADD, ...flags, "--dictionary", "meanings.yaml");
  expect(added).toMatchObject({ rows: 20, split: { train: 14, test: 6, seed: 7 }, target: "sick", idColumn: "id" });
  expect(added.columns[1]).toEqual({ name: "age", type: "integer", missing: 1 });

  expect((await project.consort("dataset", "list")).stdout).toMatch(/cohort +1 +20 +3 +14\/6 +sick/);
  const { stdout } = await project.consort("dataset", "show", "cohort@1");
  expect(stdout).toMatch(/age +integer +1 +In years/);
  expect(stdout).toContain("14 train rows, 6 test rows (stratified, seed 7)");

  const saved = await project.json("dataset", "download", "cohort", "--half", "test");
  expect(sha256(await readFile(join(project.cwd, "cohort-v1-test.parquet")))).toBe(saved.sha256);

  await project.consort("dataset", "remove", "cohort");
  expect((await project.json("dataset", "list")).items).toEqual([]);
});

test("every read option has a flag, which reaches the reader through a running server", async () => {
  await project.serve();
  const file = (row: string) => Buffer.from(`Préface\ncode;price;day\n1;1,5;01/02/2024\n${row}\n`, "latin1");
  await project.write("a.txt", file("2;?;03/04/2024"));
  await project.write("b.txt", file("3;-;05/06/2024"));
  const flags = {
    format: ["--format", "csv"],
    encoding: ["--encoding", "windows-1252"],
    delimiter: ["--delimiter", ";"],
    decimal: ["--decimal", ","],
    dateOrder: ["--date-order", "dmy"],
    skip: ["--skip", "1"],
    nullValues: ["--null-value", "?", "--null-value", "-"],
    types: ["--type", "code=string"],
  };
  expect(Object.keys(flags)).toEqual(Object.keys(readOptionsSchema.shape));

  const args = ["dataset", "add", "prices", "a.txt", "--test-file", "b.txt", ...Object.values(flags).flat()];
  expect((await project.json(...args)).columns).toEqual([
    { name: "code", type: "string", missing: 0 },
    { name: "price", type: "number", missing: 2 },
    { name: "day", type: "date", missing: 0 },
  ]);
});

test("a file that can't be read as asked exits with 1 and the reason, which its version keeps", async () => {
  const result = await project.consort(...ADD, "--target", "absent");
  expect(result).toMatchObject({ code: 1, stdout: "", stderr: expect.stringMatching(/error: .*absent/) });
  expect((await project.consort("dataset", "list", "cohort")).stdout).toMatch(/1 +failed .*absent/);
});

test("an option that the API refuses is traced to its flag", async () => {
  const result = await project.consort(...ADD, "--type", "age=int");
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining("--type: ") });
});

test.each([
  [["dataset", "add", "cohort", "absent.csv"], 1, "absent.csv: no such file"],
  [["dataset", "add", "cohort", "."], 1, "is a folder"],
  [[...ADD, "--test-size", "30"], 2, "between 0 and 1"],
  [[...ADD, "--seed", "1"], 2, "need --test-size"],
])("%j is refused before a data folder is made", async (args, code, words) => {
  expect(await project.consort(...args)).toMatchObject({ code, stderr: expect.stringContaining(words) });
  expect(await readdir(project.cwd)).not.toContain(".consort");
});
