// Installs the programs that a test lane needs from conda-forge.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Installs `packages` into the folder `prefix`, unless it has them already. `what` names them in messages. */
export function installFromConda(prefix, packages, what) {
  const stamp = join(prefix, ".installed");
  const wanted = [prefix, ...packages].join("\n");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return;
  if (spawnSync("micromamba", ["--version"]).error) {
    fail(`This lane installs ${what} with micromamba, which is not on the PATH. Install it first.`);
  }
  console.error(`Installing ${what} into ${prefix}…`);
  rmSync(prefix, { recursive: true, force: true });
  const args = ["create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"];
  const { status } = spawnSync("micromamba", [...args, ...packages], { stdio: ["ignore", 2, 2] });
  if (status !== 0) fail(`micromamba could not install ${what}.`);
  writeFileSync(stamp, wanted);
}
