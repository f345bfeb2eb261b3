import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { ConsortStack } from "../../../lib/hosts/aws/index.ts";
import { TIMEOUT_SECONDS } from "../../../lib/platform/functions.ts";
import { newApp, Synthesised } from "./synth.ts";

const LAMBDA_LIMIT_BYTES = 250 * 1024 * 1024;
const ELF_AARCH64 = { magic: "\x7fELF", machine: 183 };

const app = newApp({
  "aws:cdk:disable-asset-staging": false,
  "aws:cdk:bundling-stacks": ["**"],
  "aws:cdk:enable-asset-metadata": true,
});
const stack = new Synthesised(new ConsortStack(app, "Consort"));
afterAll(() => rmSync(app.outdir, { recursive: true }));

const assetOf = (name: string) => join(app.outdir, stack.lambda(name).Metadata["aws:asset:path"]);

function filesOf(name: string): string[] {
  const entries = readdirSync(assetOf(name), { recursive: true, withFileTypes: true });
  return entries.filter((entry) => !entry.isDirectory()).map((entry) => join(entry.parentPath, entry.name));
}

const isNative = (file: string) => /\.(node|so|dylib|dll)$/.test(file);

test.each(Object.keys(TIMEOUT_SECONDS))("the %s bundle fits Lambda's size limit", (name) => {
  expect(filesOf(name).reduce((bytes, file) => bytes + statSync(file).size, 0)).toBeLessThan(LAMBDA_LIMIT_BYTES);
});

test("the data bundle's only native code is DuckDB's, built for Linux on arm64", () => {
  const folder = join(assetOf("data"), "node_modules/@duckdb/node-bindings-linux-arm64");
  const files = filesOf("data").filter(isNative).sort();
  expect(files).toEqual([join(folder, "duckdb.node"), join(folder, "libduckdb.so")]);
  for (const header of files.map((file) => readFileSync(file))) {
    expect({ magic: header.toString("latin1", 0, 4), machine: header.readUInt16LE(18) }).toEqual(ELF_AARCH64);
  }
});

test("every package in the data bundle finds its dependencies there", () => {
  const modules = join(assetOf("data"), "node_modules");
  const manifests = filesOf("data").filter((file) => file.endsWith("package.json"));
  const needed = manifests.flatMap((file) => Object.keys(JSON.parse(readFileSync(file, "utf8")).dependencies ?? {}));
  const wanted = ["@duckdb/node-api", "quickjs-emscripten", ...needed];
  expect(wanted.filter((name) => !existsSync(join(modules, name)))).toEqual([]);
});

test("only the data bundle holds or loads DuckDB or QuickJS", () => {
  const engine = /@duckdb\/|quickjs-emscripten/;
  const hasEngine = (file: string) => engine.test(file) || engine.test(readFileSync(file, "utf8"));
  expect(Object.keys(TIMEOUT_SECONDS).filter((name) => filesOf(name).some(hasEngine))).toEqual(["data"]);
});

test("the published build holds no native code", () => {
  expect(readdirSync("dist", { recursive: true, encoding: "utf8" }).filter(isNative)).toEqual([]);
});

test("no bundle holds the code that runs a user's programs, and only the data bundle can start a process", () => {
  const holding = (pattern: RegExp) =>
    Object.keys(TIMEOUT_SECONDS).filter((name) =>
      filesOf(name).some((file) => file.endsWith(".mjs") && pattern.test(readFileSync(file, "utf8"))),
    );
  expect(holding(/startWatchdog|cross-spawn/)).toEqual([]);
  expect(holding(/\bspawn\b[^;]*from\s*"(node:)?child_process"/)).toEqual(["data"]);
});
