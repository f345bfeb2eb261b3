import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { remoteConnector } from "../../lib/clients/cli/backend/remote.ts";
import { Session } from "../../lib/clients/cli/backend/session.ts";
import type { Terminal } from "../../lib/clients/cli/terminal.ts";
import { configIn, configSchema } from "../../lib/clients/runner/config.ts";
import { serveJobs } from "../../lib/clients/runner/runner.ts";
import type { Api, Endpoint } from "./api.ts";
import { putBacklog } from "./backlogs.ts";
import { startCli } from "./cli.ts";
import { BARE_GIT, makeRepository, type Repository } from "./repository.ts";

const AGENT = fileURLToPath(new URL("coding-agent.js", import.meta.url));

let pools = 0;

export function node(code: string) {
  return [process.execPath, "-e", code];
}

export function parked(...actions: string[]) {
  return { status: "awaiting_operator", summary: "My share is done.", actions };
}

/** A process that has ended stays listed until something reaps it. */
export function isRunning(pid: number) {
  return /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout.trim());
}

/** The stand-in coding agent, following `plan`. */
export function standIn({ home }: Repository, plan: object = {}) {
  const file = join(home, "calls.jsonl");
  writeFileSync(join(home, "plan.json"), JSON.stringify(plan));
  return {
    command: [process.execPath, AGENT, home],
    calls: () =>
      (existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : []).map((l) => JSON.parse(l)),
    /** Lets a turn with `until: name` end. */
    allow: (name: string) => writeFileSync(join(home, name), ""),
  };
}

/** A runner in this process, until it is stopped or the test ends. */
function startRunner({ url, apiKey }: Endpoint, folder: string, file: object, allowScripts = false) {
  const lines: string[] = [];
  const terminal = { note: (line: string) => void lines.push(line), warn: (line: string) => void lines.push(line) };
  const env = { ...process.env, ...BARE_GIT, CONSORT_URL: url, CONSORT_API_KEY: apiKey };
  const stopping = new AbortController();
  const done = serveJobs({
    api: new Session(remoteConnector(url, env), terminal as unknown as Terminal),
    config: configIn(folder, configSchema.parse(file), allowScripts),
    env,
    terminal,
    stop: stopping.signal,
  });
  const stop = () => {
    stopping.abort();
    return done;
  };
  onTestFinished(stop);
  return { lines, stop };
}

type Given = { backlog: object; plan?: object; config?: object; files?: Record<string, string> };

/** A repository, a backlog for it in a pool of its own, that pool's key, and two ways to start its runner. */
export async function makeProject(world: { api: Api; deployment(): Endpoint }, given: Given) {
  const { api } = world;
  const repository = makeRepository(given.files);
  const agent = standIn(repository, given.plan);
  const pool = `pool-${++pools}`;
  const backlog = await putBacklog(api, { model: undefined, runner: { pool }, ...given.backlog });
  const { key } = await api.ok("POST", "/v1/keys", { name: pool, scopes: ["runner"], pool });
  const config = {
    pool,
    backlogs: [backlog.name],
    agent: { command: agent.command },
    commands: { test: [process.execPath, "--test"] },
    ...given.config,
  };
  const { url: direct } = world.deployment();
  return {
    repository,
    agent,
    backlog,
    pool,
    key,
    start: (more: object = {}, url = direct) =>
      startRunner({ url, apiKey: key }, repository.folder, { ...config, ...more }),
    /** The built `consort runner`. */
    spawn(more: object = {}, url = direct, flags: string[] = []) {
      const file = JSON.stringify({ ...config, repository: "shop", ...more });
      writeFileSync(join(repository.home, "consort-runner.yaml"), file);
      const env = { ...BARE_GIT, CONSORT_URL: url, CONSORT_API_KEY: key };
      const started = startCli(["runner", ...flags], { cwd: repository.home, env });
      const end = (signal: NodeJS.Signals) => {
        started.child.kill(signal);
        return started.done;
      };
      onTestFinished(async () => void (await end("SIGTERM")));
      return { ...started, end };
    },
    /** The run once it has stopped for another reason than that a runner is on its way. */
    async ended(id: string) {
      for (;;) {
        const run = await api.wait(id);
        if (run.error?.code !== "runner_missing") return run;
        await new Promise((resolve) => setTimeout(resolve, 100));
      }
    },
    async jobs(id: string) {
      const listed = await api.list(`/v1/runs/${id}/jobs`);
      return Promise.all(listed.map((job) => api.get(`/v1/runs/${id}/jobs/${job.id}`)));
    },
  };
}

type Fate = number | "cut" | "hold" | "lose" | undefined;
type Target = string | (() => string);
type Meddle = (path: string, body) => Fate;

/** A loopback proxy. `meddle` may answer a request with a status, cut it off, leave it hanging, or lose its reply. */
export async function openProxy(target: Target, meddle: Meddle) {
  async function relay(request, response) {
    const body = await text(request).catch(() => "{}");
    const fate = meddle(request.url, JSON.parse(body));
    if (fate === "hold") return;
    if (fate === "cut") return void response.destroy();
    if (typeof fate === "number") return void response.writeHead(fate).end();
    const headers = { authorization: request.headers.authorization, "content-type": "application/json" };
    try {
      const url = (typeof target === "string" ? target : target()) + request.url;
      const reply = await fetch(url, { method: "POST", headers, body });
      const answer = await reply.text();
      if (fate === "lose") response.destroy();
      else response.writeHead(reply.status, { "content-type": "application/json" }).end(answer);
    } catch {
      response.destroy();
    }
  }
  const relayed: Promise<unknown>[] = [];
  const server = createServer((request, response) => relayed.push(relay(request, response)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** Takes no more requests, and waits until the target has answered those that it has. */
    async drain() {
      close();
      await Promise.all(relayed);
    },
  };
}

/** The URL of a proxy that lasts until the test ends. */
export async function startProxy(target: Target, meddle: Meddle) {
  return (await openProxy(target, meddle)).url;
}
