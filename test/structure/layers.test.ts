import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { cruise } from "dependency-cruiser";
import { expect, onTestFinished, test } from "vitest";
import rules from "../../.dependency-cruiser.cjs";

/** The rules of `npm run check` that a project of these files breaks. */
async function violationsIn(files: Record<string, string>) {
  const baseDir = await mkdtemp(join(tmpdir(), "consort-layers-"));
  onTestFinished(() => rm(baseDir, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(baseDir, path)), { recursive: true });
    await writeFile(join(baseDir, path), text);
  }
  const { output } = await cruise(["lib"], { ...rules.options, baseDir, validate: true, ruleSet: rules });
  return output.summary.violations.map(({ rule, from }) => `${rule.name}: ${from}`);
}

const EXPORTS = "export type T = 1; export const value = 1;";

test.each([
  ["a value", (path) => `import { value } from "${path}"; export const copy = value;`],
  ["a type", (path) => `import type { T } from "${path}"; export type U = T;`],
  ["a module loaded on first use", (path) => `export const load = () => import("${path}");`],
])("the check fails when %s is imported from a higher layer, and not from a lower one", async (_, importing) => {
  const violations = await violationsIn({
    "lib/backlog/above.ts": EXPORTS,
    "lib/store/below.ts": EXPORTS,
    "lib/engine/up.ts": importing("../backlog/above.ts"),
    "lib/engine/down.ts": importing("../store/below.ts"),
  });
  expect(violations).toEqual(["no-upward-import: lib/engine/up.ts"]);
});

test("the check fails on a folder that has no place in the order", async () => {
  const files = { "lib/stray/a.ts": EXPORTS, "lib/engine/b.ts": 'export { value } from "../stray/a.ts";' };
  expect(await violationsIn(files)).toEqual(["every-file-has-a-layer: lib/engine/b.ts"]);
});

test("no file of the engine mentions a backlog, a story or a sweep", async () => {
  const paths = (await readdir("lib/engine", { recursive: true })).filter((path) => path.endsWith(".ts"));
  const mentions = [];
  for (const path of paths) {
    const text = await readFile(join("lib/engine", path), "utf8");
    if (/backlog|(?<!hi)stor(y|ies)|sweep/i.test(path + text)) mentions.push(path);
  }
  expect(paths).toContain("run/kind.ts");
  expect(mentions).toEqual([]);
});

test("the check fails when the layout of keys is imported from outside the store", async () => {
  const violations = await violationsIn({
    "lib/store/layout.ts": EXPORTS,
    "lib/store/inside.ts": 'export { value } from "./layout.ts";',
    "lib/engine/outside.ts": 'export { value } from "../store/layout.ts";',
  });
  expect(violations).toEqual(["only-the-store-builds-keys: lib/engine/outside.ts"]);
});

test("only the store calls the table, or writes a blob under a key of its own making", async () => {
  const usesKey =
    /\btable\s*\.(get|getMany|query|first|create|change|update|overwrite|delete\w*)\(|\bblobs\s*\.(put\w*|delete\w*)\(/;
  const paths = [];
  for (const top of ["lib", "functions"]) {
    for (const path of (await readdir(top, { recursive: true })).map((name) => join(top, name))) {
      if (path.endsWith(".ts") && usesKey.test(await readFile(path, "utf8"))) paths.push(path);
    }
  }
  expect(paths).toContain("lib/store/log.ts");
  expect(paths.filter((path) => !/^lib\/(store|platform)\//.test(path))).toEqual([]);
});
