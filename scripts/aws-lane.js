// Runs the scenarios against the synthesised stack in moto, installing what that needs once. Arguments go to vitest.
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { installFromConda } from "./conda.js";

const PACKAGES = [
  // Exact, because the lane patches its internals.
  "moto=5.1.22",
  // What moto's server and its Step Functions interpreter import, and its package leaves out.
  ...["flask", "flask-cors", "antlr4-python3-runtime", "jsonpath-ng", "docker-py"],
  "cfn-lint=1.47",
  "nodejs=24",
];

installFromConda(resolve(".cache/aws-lane"), PACKAGES, "moto, cfn-lint and Node 24");

const given = process.argv.slice(2);
// Only a whole run can show that a permission is never used.
const selection = given.length > 0 ? ["--project=scenarios", ...given] : [];
const vitest = ["node_modules/vitest/vitest.mjs", "run", "--config=vitest.aws.config.ts", ...selection];
process.exit(spawnSync(process.execPath, vitest, { stdio: "inherit" }).status ?? 1);
