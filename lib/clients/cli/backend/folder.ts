import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, open } from "node:fs/promises";
import { join } from "node:path";
import type { Backend } from "../../../hosts/local/backend.ts";
import { bundledFile } from "../../../hosts/local/package.ts";
import { refusal } from "../failure.ts";
import { trapping } from "../signals.ts";
import type { Terminal } from "../terminal.ts";
import { findOrTake, tryStartBackend, untilIdle } from "./hold.ts";
import { keyFrom } from "./remote.ts";
import type { Endpoint, Site } from "./site.ts";

type FolderOptions = { folder: string; env: NodeJS.ProcessEnv; terminal: Terminal; detach: boolean };

/** A request in hand is over sooner than anyone could read about it. */
const SILENT_WAIT_MS = 500;
/** A server that loses the folder to another process ends too, so one exit proves nothing. */
const MAX_SERVER_STARTS = 3;

/** Through the folder's holder. Without one, this command becomes it or, to detach, starts one. */
export function folderSite({ folder, env, terminal, detach }: FolderOptions): Site {
  const givenKey = keyFrom(env);
  let hasReached = false;
  return {
    async reach(): Promise<Endpoint> {
      // To reach the folder again is to take over from a holder that died, with whatever runs it was carrying.
      const housekeeping = hasReached;
      hasReached = true;
      const take = detach ? backgroundServer(folder, env) : () => tryStartBackend({ folder, env, housekeeping });
      const found = await findOrTake(folder, take);
      const { url, apiKey } = found;
      if ("pid" in found) return { kind: "shared", url, apiKey: givenKey ?? apiKey };
      return { kind: "own", url, apiKey, release: (): Promise<void> => release(found, terminal) };
    },
  };
}

/** Other commands' runs live in this process, and closing would cut off calls that they are paying for. */
function release(backend: Backend, terminal: Terminal): Promise<void> {
  return trapping(["SIGINT", "SIGTERM"], async (stop) => {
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

/** Each call makes sure that a server is on its way. It is then found like any other holder. */
function backgroundServer(folder: string, env: NodeJS.ProcessEnv): () => Promise<undefined> {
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
