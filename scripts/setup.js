// Installs and builds whatever is missing or out of date, so that `npm start` and `npm test` work on a fresh clone.
import { spawnSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const SOURCES = ["bin", "functions", "lib", "scripts", "state-machines"];

function changedAt(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function run(what, ...args) {
  console.error(what);
  // Standard output is left to the command that follows.
  const { status } = spawnSync(process.execPath, args, { stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

// A second's slack, since npm writes the two lock files in either order.
if (changedAt("node_modules/.package-lock.json") + 1000 < changedAt("package-lock.json")) {
  run(
    "Installing…",
    process.env.npm_execpath,
    "ci",
    "--include=dev",
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
    "--loglevel=error",
  );
}

const sources = SOURCES.flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)));
if (changedAt("dist/.built") < Math.max(...[...sources, "package-lock.json"].map(changedAt))) {
  run("Building…", "scripts/build.js");
}
