import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, open } from "node:fs/promises";
import { join } from "node:path";
import type { Backend } from "../../../hosts/local/backend.ts";
import { bundledFile } from "../../../hosts/local/package.ts";
import { refusal } from "../failure.ts";
import { withSignals } from "../signals.ts";
import type { Terminal } from "../terminal.ts";
import type { Connector, Endpoint } from "./connector.ts";
import { findOrTake, tryStartBackend, untilIdle } from "./holder.ts";
import { keyFrom } from "./remote.ts";

type FolderOptions = {
  folder: string;
  env: NodeJS.ProcessEnv;
  terminal: Terminal;
  detach: boolean;
  allowCommands: boolean;
};

/** A request in progress finishes within this time, so a shorter wait needs no notice. */
const SILENT_WAIT_MS = 500;
/** A server also exits when another process takes the folder's lock first, so one exit is not a failure. */
const MAX_SERVER_STARTS = 3;

/** Connects to the holder: the process with the folder's lock. If none, starts a backend, detached if asked. */
export function folderConnector({ folder, env, terminal, detach, allowCommands }: FolderOptions): Connector {
  const givenKey = keyFrom(env);
  let hasReached = false;
  return {
    async reach(): Promise<Endpoint> {
      // A second connection means that the holder died, so housekeeping must restart the runs that it was executing.
      const housekeeping = hasReached;
      hasReached = true;
      const take = detach
        ? backgroundServer(folder, env, allowCommands)
        : () => tryStartBackend({ folder, env, housekeeping, allowCommands });
      const found = await findOrTake(folder, take);
      const { url, apiKey } = found;
      if ("pid" in found && allowCommands && !found.allowCommands) {
        terminal.warn(
          `--allow-commands has no effect: process ${found.pid} holds ${folder}, and was started without it. Stop that process, or let its command end.`,
        );
      }
      if ("pid" in found) return { kind: "shared", url, apiKey: givenKey ?? apiKey };
      return { kind: "own", url, apiKey, release: (): Promise<void> => release(found, terminal) };
    },
  };
}

/** Waits until idle: other commands' runs execute in this process, and closing would abort their paid calls. */
function release(backend: Backend, terminal: Terminal): Promise<void> {
  return withSignals(["SIGINT", "SIGTERM"], async (stop) => {
    const notice = setTimeout(() => {
      terminal.note("Waiting for other commands' runs, which this process is carrying. Ctrl-C stops waiting.");
    }, SILENT_WAIT_MS);
    try {
      await untilIdle(backend, stop);
    } finally {
      clearTimeout(notice);
      await backend.close();
    }
  });
}

/** Each call starts a server unless its last one is still alive. The caller then finds it like any other holder. */
function backgroundServer(folder: string, env: NodeJS.ProcessEnv, allowCommands: boolean): () => Promise<undefined> {
  const logPath = join(folder, "server.log");
  let server: ChildProcess | undefined;
  let starts = 0;
  return async (): Promise<undefined> => {
    if (server?.exitCode === null && server.signalCode === null) return;
    if (++starts > MAX_SERVER_STARTS) throw refusal(500, `The background server didn't start; see ${logPath}`);
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const log = await open(logPath, "w", 0o600);
    try {
      const args = [bundledFile("dist/bin/consort.js"), "serve", "--port", "0", "--until-idle", "--data", folder];
      if (allowCommands) args.push("--allow-commands");
      server = spawn(process.execPath, args, {
        env,
        detached: true,
        windowsHide: true,
        stdio: ["ignore", log.fd, log.fd],
      });
      server.unref();
      await once(server, "spawn");
    } finally {
      await log.close();
    }
  };
}
