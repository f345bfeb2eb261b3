import { mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Env, type Server, type StartedCli, serve, startCli } from "../../support/cli.ts";
import { type Respond, startFakeProvider } from "../../support/fake-provider/index.ts";

export const CHAIN = `name: chain
model: openai/gpt-5-mini
nodes:
  first: { prompt: Begin. }
  second: { prompt: Finish. }
edges:
  - [first, second]
`;

export const AS_TERMINAL =
  "--import=data:text/javascript,process.stdin.isTTY=process.stdout.isTTY=process.stderr.isTTY=true";

export const AT_TERMINAL = { NODE_OPTIONS: AS_TERMINAL, NO_COLOR: "1", TERM: "xterm" };

export type Project = Awaited<ReturnType<typeof createProject>>;

/** A user's folder with `chain.yaml` in it, and a fake provider behind the connection `openai`. */
export async function createProject(respond?: Respond) {
  const cwd = await realpath(await mkdtemp(join(tmpdir(), "consort-cli-")));
  const folder = join(cwd, ".consort");
  const provider = await startFakeProvider(respond);
  const env = { OPENAI_API_KEY: provider.apiKey, OPENAI_BASE_URL: `${provider.url}/v1` };
  const commands: StartedCli[] = [];
  const servers: Server[] = [];

  const write = (name: string, content: string | Uint8Array) => writeFile(join(cwd, name), content);
  const start = (args: string[], options: { env?: Env; input?: string | null } = {}) => {
    const command = startCli(args, { ...options, cwd, env: { ...env, ...options.env } });
    commands.push(command);
    return command;
  };
  await write("chain.yaml", CHAIN);

  return {
    cwd,
    folder,
    provider,
    write,
    start,
    consort: (...args: string[]) => start(args).done,
    /** As if at a terminal, where `input` is typed. */
    typing: (input: string, ...args: string[]) => start(args, { input, env: AT_TERMINAL }).done,
    json: async (...args: string[]) => JSON.parse((await start([...args, "--json"]).done).stdout),
    async serve(extra?: Env) {
      const server = await serve(folder, { ...env, ...extra });
      servers.push(server);
      return server;
    },
    async close() {
      for (const { child } of commands) child.kill("SIGKILL");
      await Promise.all([...commands.map(({ done }) => done), ...servers.map((server) => server.stop())]);
      await provider.close();
      await rm(cwd, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

export function runIdIn(text: string): string {
  return /run_\w+/.exec(text)?.[0] ?? "no run id";
}

/** A reply that the test lets through when it is ready. */
export function heldReply(text: string) {
  let release = () => {};
  const reply = new Promise<string>((resolve) => {
    release = () => resolve(text);
  });
  return { reply, release };
}

export function requestIdIn(text: string): string {
  return /req_\w+/.exec(text)?.[0] ?? "no request id";
}

export function parkIdIn(text: string): string {
  return /park_\w+/.exec(text)?.[0] ?? "no park id";
}

/** Makes `dry` a scripted connection with these rules. */
export async function script(project: Project, rules: object[]) {
  await project.write("rules.json", JSON.stringify(rules));
  await project.consort("connection", "add", "dry", "--type", "scripted", "--rules", "rules.json");
}

export const writing = (path: string, content: string) => ({ name: "write_file", arguments: { path, content } });

export const finishing = (status: string, more = {}) => ({
  name: "finish",
  arguments: { status, summary: "Did it.", ...more },
});
