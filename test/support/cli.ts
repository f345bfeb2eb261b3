import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { findHolder } from "../../lib/hosts/local/holder.ts";

export type Env = Record<string, string | undefined>;
/** `env` is laid over the test's own, which holds no real key. A null `input` leaves stdin open. */
export type CliOptions = { cwd: string; env?: Env; input?: string | null };
/** `code` is null if a signal ended the process. */
export type CliResult = { code: number | null; stdout: string; stderr: string };

export type StartedCli = {
  child: ChildProcessWithoutNullStreams;
  /** What it has printed so far. */
  output: { stdout: string; stderr: string };
  done: Promise<CliResult>;
};

export type Server = {
  url: string;
  apiKey: string;
  child: ChildProcessWithoutNullStreams;
  kill9(): Promise<CliResult>;
  stop(): Promise<CliResult>;
};

const BIN = fileURLToPath(new URL("../../dist/bin/consort.js", import.meta.url));

/** Most commands end within a second, too soon for optimising code or collecting old garbage to pay. */
const SHORT_LIVED = ["--no-opt", "--initial-old-space-size=200", "--single-threaded-gc"];

/** A benchmark runs outside vitest, and gets the CLI as a user does. */
function v8FlagsFor([command]: string[]): string[] {
  if (!process.env.VITEST) return [];
  return [
    ...process.execArgv.filter((flag) => flag.startsWith("--wasm-")),
    ...(command === "serve" ? [] : SHORT_LIVED),
  ];
}

/** The built CLI, as if typed at a shell: npm's variables would change the commands that it suggests. */
export function startCli(args: string[], { cwd, env, input }: CliOptions): StartedCli {
  const child = spawn(process.execPath, [...v8FlagsFor(args), BIN, ...args], {
    cwd,
    env: { ...process.env, npm_command: undefined, ...env },
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text: string) => {
      output[name] += text;
    });
  }
  if (input !== null) child.stdin.end(input);
  return { child, output, done: once(child, "close").then(() => ({ code: child.exitCode, ...output })) };
}

export function cli(args: string[], options: CliOptions): Promise<CliResult> {
  return startCli(args, options).done;
}

/** `consort serve` on a free port, with `folder` as its data folder. */
export async function serve(folder: string, env?: Env): Promise<Server> {
  const { child, output, done } = startCli(["serve", "--port", "0", "--data", folder], { cwd: process.cwd(), env });
  await Promise.race([once(child.stdout, "data"), done]);
  const end = (signal: NodeJS.Signals): Promise<CliResult> => {
    child.kill(signal);
    return done;
  };
  const holder = await findHolder(folder);
  if (!holder || holder.pid !== child.pid) {
    await end("SIGKILL");
    throw new Error(`consort serve didn't start: ${output.stderr}`);
  }
  return { url: holder.url, apiKey: holder.apiKey, child, kill9: () => end("SIGKILL"), stop: () => end("SIGTERM") };
}
