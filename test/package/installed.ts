import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { findHolder } from "../../lib/hosts/local/holder.ts";
import { TIMEOUT_SECONDS } from "../../lib/platform/functions.ts";
import { install, run, SHELL, WITH_REGISTRY } from "./project.ts";

/** npm names any `prepare` script that doesn't come from a registry, and a git install can't build without one. */
const ABOUT_PREPARE = /^npm warn install-scripts( 1 package has .*| +consort-agents@\S+ \(prepare: .*| Run .*|)$/;
/** Said of every git dependency. */
const ABOUT_GIT = /^npm warn skipping integrity check for git dependency/;

/** What must hold in a user's project, outside the checkout, however Consort got there. */
export function testInstalled(sourceIn: (folder: string) => Promise<string>, typescript: string): void {
  const root = mkdtempSync(join(tmpdir(), "consort-package-"));
  const project = join(root, "project");
  const installed = join(project, "node_modules/consort-agents");
  const bin = join(project, "node_modules/.bin/consort");
  const consort = (...args: string[]) => run(project, bin, args);
  let warnings: string[];
  let typeErrors: string;

  beforeAll(async () => {
    warnings = await install(project, await sourceIn(root), typescript);
    const compiled = await run(project, "node_modules/.bin/tsc", []).catch((failure) => failure);
    typeErrors = compiled.stdout + compiled.stderr;
  });
  afterAll(() => rmSync(root, { recursive: true, force: true }));

  async function serve() {
    const child = spawn(bin, ["serve", "--port", "0"], { cwd: project, env: SHELL, stdio: ["ignore", "pipe", 2] });
    const closed = once(child, "close");
    onTestFinished(async () => {
      child.kill();
      await closed;
    });
    await Promise.race([once(child.stdout, "data"), closed]);
    const holder = await findHolder(join(project, ".consort"));
    if (!holder) throw new Error("consort serve didn't start");
    return holder;
  }

  test("installing warns of no engine, deprecation or dependency's script", () => {
    expect(warnings.filter((line) => !ABOUT_PREPARE.test(line) && !ABOUT_GIT.test(line))).toEqual([]);
  });

  test("the package holds no source, test or build leftover", () => {
    expect(readdirSync(installed).sort().join(" ")).toBe(
      "LICENSE README.md dist docs examples node_modules openapi.yaml package.json",
    );
    const built = readdirSync(join(installed, "dist"), { recursive: true, encoding: "utf8" });
    expect(built.filter((file) => /\.(map|tsbuildinfo|built)$|(?<!\.d)\.tsx?$/.test(file))).toEqual([]);
  });

  test.each([
    ["the command", "aws-local-stepfunctions"],
    ["the Lambdas", "@aws-sdk/client-sfn"],
    ["the console", "react-dom"],
  ])("code that is bundled into %s keeps its licence", (_where, name) => {
    const notices = readFileSync(join(installed, "dist/THIRD-PARTY-NOTICES.txt"), "utf8");
    expect(notices).toContain(`\n${name} `);
    expect(notices).toContain(readFileSync(join("node_modules", name, "LICENSE"), "utf8").trim());
  });

  test(`the client and the construct type-check with TypeScript ${typescript} under NodeNext, declarations too`, () => {
    expect(typeErrors).toBe("");
  });

  test("the demo runs, and the typed client reads its runs from `consort serve`", async () => {
    const { stderr } = await consort("demo");
    expect(stderr).toContain("The answers are scripted");
    const [, report] = /The report +(.+)/.exec(stderr);
    expect(readFileSync(resolve(project, report), "utf8")).toContain("<svg");

    const { url, apiKey } = await serve();
    const { stdout } = await run(project, process.execPath, ["client.js", url, apiKey]);
    expect(JSON.parse(stdout)).toEqual(["completed"]);
  });

  test("a table is read by DuckDB, and a script runs on it in QuickJS", async () => {
    await consort("dataset", "add", "penguins", join(installed, "examples/penguins/penguins.csv"));
    const { stdout } = await consort("run", "count.yaml", "--json");
    expect(JSON.parse(stdout).fields).toEqual({ rows: 344 });
  });

  test("`consort serve` serves the console's page and every one of its files", async () => {
    const { url } = await serve();
    const page = await (await fetch(url)).text();
    const linked = [...page.matchAll(/(?:src|href)="(?!data:)(.+?)"/g)].map(([, path]) => path);
    const shipped = readdirSync(join(installed, "dist/console")).map((file) => `/console/${file}`);
    expect(linked).toContain("/console/main.js");
    for (const path of new Set([...linked, ...shipped])) {
      const reply = await fetch(url + path);
      expect(await reply.text(), path).toBe(readFileSync(join(installed, "dist", path), "utf8"));
    }
  });

  test("a user's CDK app synthesises the construct, with every function's code and no Docker", async () => {
    // Synthesis runs `npm pack` for DuckDB's arm64 binary.
    await run(project, process.execPath, ["stack.js"], { ...WITH_REGISTRY, CDK_DOCKER: join(root, "no-docker") });
    const out = join(project, "cdk.out");
    const { Resources } = JSON.parse(readFileSync(join(out, "Mine.template.json"), "utf8"));
    const assets = Object.values(Resources)
      .filter(({ Type }) => Type === "AWS::Lambda::Function")
      .map(({ Properties }) => join(out, `asset.${Properties.Code.S3Key.replace(".zip", "")}`));
    const holding = (file: string) => assets.filter((asset) => existsSync(join(asset, file)));
    expect(holding("index.mjs")).toHaveLength(Object.keys(TIMEOUT_SECONDS).length);
    expect(holding("console/main.js")).toHaveLength(1);
    expect(holding("node_modules/@duckdb/node-bindings-linux-arm64/duckdb.node")).toHaveLength(1);
  });
}
