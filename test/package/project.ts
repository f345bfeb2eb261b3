import { execFile } from "node:child_process";
import { cp, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import type { Env } from "../support/cli.ts";

/** A user's shell: npm's settings stay, and what `npm run` adds about this checkout goes. */
export const SHELL: Env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_)|GIT_|NODE_PATH)/.test(name)),
  ),
  npm_config_local_prefix: undefined,
  npm_config_loglevel: "warn",
  npm_config_audit: "false",
  npm_config_fund: "false",
  npm_config_update_notifier: "false",
};

/** npm, and nothing else, may reach its registry. */
export const WITH_REGISTRY: Env = { npm_config_offline: undefined, npm_config_prefer_offline: "true" };

export function run(cwd: string, command: string, args: string[], env?: Env) {
  return promisify(execFile)(command, args, { cwd, env: { ...SHELL, ...env } });
}

/** Packs the build that is there, since building again would empty dist/. */
export async function tarballIn(folder: string): Promise<string> {
  const { stdout } = await run(".", "npm", ["pack", "--ignore-scripts", "--pack-destination", folder]);
  return join(folder, stdout.trim());
}

/** A repository of the working tree as it stands, so that uncommitted changes are tested too. */
export async function gitUrlIn(folder: string): Promise<string> {
  const repository = join(folder, "consort.git");
  const env = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...args: string[]) => run(".", "git", [`--git-dir=${repository}`, "--work-tree=.", ...args], env);
  await run(folder, "git", ["init", "--bare", repository], env);
  await git("add", "--all");
  await git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=Snapshot");
  return `git+${pathToFileURL(repository)}`;
}

/** Makes a user's project, with the oldest CDK that Consort supports. Gives the warnings that npm printed. */
export async function install(project: string, source: string, typescript: string): Promise<string[]> {
  const { peerDependencies, devDependencies } = JSON.parse(await readFile("package.json", "utf8"));
  const dependencies = {
    "consort-agents": source,
    "aws-cdk-lib": peerDependencies["aws-cdk-lib"].replace("^", ""),
    constructs: peerDependencies.constructs.replace("^", ""),
    typescript,
    "@types/node": devDependencies["@types/node"],
  };
  await mkdir(project);
  await cp("test/package/app", project, { recursive: true });
  await writeFile(join(project, "package.json"), JSON.stringify({ private: true, type: "module", dependencies }));
  const { stderr } = await run(project, "npm", ["install"], WITH_REGISTRY);
  return stderr.split("\n").filter(Boolean);
}
