import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { fetchPackage, installedWithDependencies, type LockedPackage } from "../../../lib/hosts/aws/packages.ts";

let root: string;

beforeEach(() => {
  root = realpathSync(mkdtempSync(join(tmpdir(), "consort-packages-")));
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(root, { recursive: true });
});

function writePackage(path: string, manifest: object = {}): void {
  mkdirSync(join(root, path), { recursive: true });
  writeFileSync(join(root, path, "package.json"), JSON.stringify({ version: "1.0.0", ...manifest }));
}

describe("installed packages", () => {
  test("come with the copies that they would load, and without optional dependencies", () => {
    writePackage("node_modules/a", { exports: {}, dependencies: { b: "2" }, optionalDependencies: { native: "1" } });
    writePackage("node_modules/a/node_modules/b", { version: "2.0.0" });
    writePackage("node_modules/b");
    writePackage("node_modules/native");
    expect(installedWithDependencies(["a"], root)).toEqual([
      { name: "a", version: "1.0.0", folder: join(root, "node_modules/a") },
      { name: "b", version: "2.0.0", folder: join(root, "node_modules/a/node_modules/b") },
    ]);
  });

  test("are refused when a dependency is missing", () => {
    writePackage("node_modules/a", { dependencies: { absent: "1" } });
    expect(() => installedWithDependencies(["a"], root)).toThrow("absent is not installed");
  });
});

describe("a fetched package", () => {
  let locked: LockedPackage;
  let cache: string;

  const playNpm = (script: string) => writeFileSync(join(root, "npm"), `#!/bin/sh\n${script}`, { mode: 0o755 });

  beforeEach(() => {
    writePackage("package");
    execFileSync("tar", ["-czf", "packed.tgz", "package"], { cwd: root });
    const tarball = join(root, "packed.tgz");
    const digest = createHash("sha512").update(readFileSync(tarball)).digest("base64");
    locked = { name: "@scope/binary", version: "1.0.0", integrity: `sha512-${digest}` };
    cache = join(root, "cache");
    playNpm(`[ "$1 $2" = "pack @scope/binary@1.0.0" ] && cp "${tarball}" "$npm_config_pack_destination"`);
    vi.stubEnv("PATH", root + delimiter + process.env.PATH);
  });

  test("is unpacked, and needs no npm the second time", () => {
    const fetched = fetchPackage(locked, cache);
    playNpm("exit 1");
    expect(readdirSync(fetched.folder)).toEqual(["package.json"]);
    expect(fetchPackage(locked, cache)).toEqual(fetched);
  });

  test("is refused, and not kept, if it differs from the locked one", () => {
    expect(() => fetchPackage({ ...locked, integrity: "sha512-other" }, cache)).toThrow("and not sha512-other");
    expect(readdirSync(cache)).toEqual([]);
  });

  test("fails with npm's own reason", () => {
    playNpm("echo 'npm error code E403' >&2; exit 1");
    expect(() => fetchPackage(locked, cache)).toThrow(
      /"npm pack @scope\/binary@1\.0\.0.*" failed: npm error code E403/,
    );
  });
});
