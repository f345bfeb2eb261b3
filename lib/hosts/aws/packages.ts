import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
} from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { z } from "zod";

// An installed npm package. This file's I/O is synchronous, because constructs are.

export type Package = { name: string; version: string; folder: string };

export const lockedPackageSchema = z.object({ name: z.string(), version: z.string(), integrity: z.string() });
export type LockedPackage = z.infer<typeof lockedPackageSchema>;

const manifestSchema = z.object({ version: z.string(), dependencies: z.record(z.string(), z.string()).default({}) });

const COMMAND_TIMEOUT_MS = 10 * 60_000;

function manifestOf(folder: string): z.infer<typeof manifestSchema> {
  return manifestSchema.parse(JSON.parse(readFileSync(join(folder, "package.json"), "utf8")));
}

/** The copy that code in the folder `from` would load. */
export function findInstalled(name: string, from: string): Package | undefined {
  // Not `resolve`, because a package's `exports` can hide its package.json.
  const places = createRequire(join(from, "package.json")).resolve.paths(name) ?? [];
  const folder = places.map((place) => join(place, name)).find((path) => existsSync(join(path, "package.json")));
  if (folder === undefined) return undefined;
  return { name, version: manifestOf(folder).version, folder: realpathSync(folder) };
}

/** These packages and all that they need. Optional dependencies are left out: they are built for this machine. */
export function installedWithDependencies(names: string[], from: string): Package[] {
  const found = new Map<string, Package>();
  function add(name: string, dependent: string): void {
    if (found.has(name)) return;
    const installed = findInstalled(name, dependent);
    if (!installed) throw new Error(`${name} is not installed for ${dependent}; install your dependencies again`);
    found.set(name, installed);
    for (const dependency of Object.keys(manifestOf(installed.folder).dependencies)) add(dependency, installed.folder);
  }
  for (const name of names) add(name, from);
  return [...found.values()];
}

/** Downloads a package into `cache`, once. A folder there is always whole, and has passed the integrity check. */
export function fetchPackage(locked: LockedPackage, cache: string): Package {
  const { name, version } = locked;
  const folder = join(cache, `${name.replace("/", "+")}@${version}`);
  if (existsSync(folder)) return { name, version, folder };

  mkdirSync(cache, { recursive: true });
  const scratch = mkdtempSync(join(cache, "download-"));
  try {
    renameSync(download(locked, scratch), folder);
  } catch (error) {
    // Another process may have put it there meanwhile.
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return { name, version, folder };
}

/** Through the user's own npm, which knows their registry, proxy and credentials. */
function download({ name, version, integrity }: LockedPackage, scratch: string): string {
  const spec = `${name}@${version}`;
  console.error(`Downloading ${spec}…`);
  run("npm", ["pack", spec, "--ignore-scripts", "--loglevel=error"], {
    // On Windows npm needs a shell, which would split a path that is given as an argument.
    shell: process.platform === "win32",
    env: { ...process.env, npm_config_pack_destination: scratch },
  });

  const [tarball] = readdirSync(scratch);
  if (tarball === undefined) throw new Error(`"npm pack ${spec}" left no file`);
  const bytes = readFileSync(join(scratch, tarball));
  const actual = `sha512-${createHash("sha512").update(bytes).digest("base64")}`;
  if (actual !== integrity) throw new Error(`npm gave a ${spec} whose integrity is ${actual}, and not ${integrity}`);

  run("tar", ["-xzf", tarball], { cwd: scratch });
  return join(scratch, "package");
}

function run(command: string, args: string[], options: SpawnSyncOptions): void {
  const { status, error, stderr } = spawnSync(command, args, { ...options, timeout: COMMAND_TIMEOUT_MS });
  if (status !== 0)
    throw new Error(`"${command} ${args.join(" ")}" failed: ${error?.message ?? String(stderr).trim()}`);
}
