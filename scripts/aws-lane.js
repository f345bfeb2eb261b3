// Runs the scenarios against the synthesised stack in moto, installing what that needs once. Arguments go to vitest.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const TOOLCHAIN = resolve(".cache/aws-lane");
const STAMP = join(TOOLCHAIN, ".installed");

const PACKAGES = [
  // Exact, because the lane patches its internals.
  "moto=5.1.22",
  // What moto's server and its Step Functions interpreter import, and its package leaves out.
  ...["flask", "flask-cors", "antlr4-python3-runtime", "jsonpath-ng", "docker-py"],
  "cfn-lint=1.47",
  "nodejs=24",
];

function fail(message) {
  console.error(message);
  process.exit(1);
}

function install() {
  const wanted = [TOOLCHAIN, ...PACKAGES].join("\n");
  if (existsSync(STAMP) && readFileSync(STAMP, "utf8") === wanted) return;
  if (spawnSync("micromamba", ["--version"]).error) {
    fail(
      "The AWS lane installs moto, cfn-lint and Node 24 with micromamba, which is not on the PATH. Install it first.",
    );
  }
  console.error(`Installing moto, cfn-lint and Node 24 into ${TOOLCHAIN}…`);
  rmSync(TOOLCHAIN, { recursive: true, force: true });
  const args = ["create", "--yes", "--quiet", "--prefix", TOOLCHAIN, "--override-channels", "--channel", "conda-forge"];
  const { status } = spawnSync("micromamba", [...args, ...PACKAGES], { stdio: ["ignore", 2, 2] });
  if (status !== 0) fail("micromamba could not install the AWS lane's packages.");
  writeFileSync(STAMP, wanted);
}

install();

const given = process.argv.slice(2);
// Only a whole run can show that a permission is never used.
const selection = given.length > 0 ? ["--project=scenarios", ...given] : [];
const vitest = ["node_modules/vitest/vitest.mjs", "run", "--config=vitest.aws.config.ts", ...selection];
process.exit(spawnSync(process.execPath, vitest, { stdio: "inherit" }).status ?? 1);
