import { afterEach, beforeEach, expect, test } from "vitest";
import { CHAIN, createProject, type Project } from "./project.ts";

let project: Project;
beforeEach(async () => {
  project = await createProject();
});
afterEach(() => project.close());

test("a schedule is added with typed inputs, shown, listed and removed, and its faults name their flags", async () => {
  await project.serve();
  await project.write("chain.yaml", `${CHAIN}inputs: { rows: { type: integer } }\n`);
  await project.consort("publish", "chain.yaml");
  const add = ["schedule", "add", "leap", "--protocol", "chain", "--cron"];

  const added = await project.json(...add, "0 9 29 feb *", "--input", "rows=3");
  expect(added.target).toMatchObject({ protocol: "chain", input: { rows: 3 } });
  expect((await project.consort("schedule", "show", "leap")).stdout).toMatch(/Next +\d{4}-02-29T09:00:00Z/);
  expect((await project.consort("schedule", "list")).stdout).toMatch(/leap +0 9 29 feb \* +UTC +run chain/);

  expect((await project.consort(...add, "0 9 1 * mon")).stderr).toContain("--cron: restricts both");
  expect((await project.consort(...add, "0 9 * * *")).stderr).toContain("--input rows: is required");
  expect((await project.consort(...add, "0 9 * * *", "--max-runs", "2")).code).toBe(2);

  await project.consort("schedule", "remove", "leap");
  expect((await project.json("schedule", "list")).items).toEqual([]);
});
