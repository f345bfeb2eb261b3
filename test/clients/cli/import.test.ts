import { existsSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { smallExport } from "../import/export.ts";
import { createProject, type Project } from "./project.ts";

let project: Project;
beforeAll(async () => {
  project = await createProject();
  await project.write("export.json", JSON.stringify(smallExport()));
});
afterAll(() => project.close());

test("stdout is the protocol file alone, the same in YAML and JSON, and no data folder is made", async () => {
  const { code, stdout, stderr } = await project.consort("import", "asaree", "export.json");
  expect(code).toBe(0);
  expect(stdout).toContain("- [cleaner, writer]");
  expect(parse(stdout)).toEqual(await project.json("import", "asaree", "export.json"));
  expect(stderr).toContain("consort dataset add plants FILE");
  expect(existsSync(project.folder)).toBe(false);
});

test("a file that is not an export is refused with what it lacks", async () => {
  const { code, stdout, stderr } = await project.consort("import", "asaree", "chain.yaml");
  expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
  expect(stderr).toMatch(/chain\.yaml.*graph: is required/);
});
