import { spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { endingOf, signalGroup, startWatchdog } from "../../../base/process-group.ts";
import { type Ending, NotStarted, type Place, type Program } from "../../programs.ts";

const KEPT_STDERR_CHARACTERS = 64 * 1024;
/** A daemon that got away may hold the pipes open for ever. */
const DRAIN_MS = 200;

/** With `repliesApart`, `stdout` is the program's descriptor 3, and what it prints is dropped. */
export type Launch = Place & { searchPath: string; repliesApart?: boolean };

/** Runs a program without a shell, in a process group that a watchdog ends with this process. */
export async function launch(
  [name = "", ...args]: readonly string[],
  { env = {}, cwd, searchPath, repliesApart }: Launch,
): Promise<Omit<Program, "setIdle">> {
  if (cwd !== undefined && !statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new NotStarted(`its cwd, ${cwd}, is not a folder`);
  }
  const child = spawn(locate(name, env.PATH ?? searchPath), args, {
    cwd,
    env,
    detached: true,
    stdio: repliesApart ? ["pipe", "ignore", "pipe", "pipe"] : "pipe",
  });
  const { pid, stdin, stderr } = child;
  const stdout = child.stdio?.[repliesApart ? 3 : 1];
  if (pid === undefined || !stdin || !(stdout instanceof Readable)) throw (await once(child, "error"))[0];
  const watchdog = startWatchdog(pid, stdin);
  const swept = once(watchdog, "exit").catch(() => {});
  // The end of a pipe is reported as the end of its process.
  for (const stream of [...child.stdio, watchdog.stdin]) stream?.on("error", () => {});
  let written = "";
  stderr?.setEncoding("utf8").on("data", (text: string) => {
    written = (written + text).slice(-KEPT_STDERR_CHARACTERS);
  });

  const sweep = (): void => {
    stdin.destroy();
    watchdog.stdin?.destroy();
  };
  const [exited, closed] = [once(child, "exit").then(sweep), once(child, "close")];
  async function end(group: number): Promise<Ending> {
    await swept;
    // In case someone killed the watchdog.
    signalGroup(group, "SIGKILL");
    await exited;
    await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
    for (const stream of child.stdio) stream?.destroy();
    return { how: endingOf(child), stderr: written };
  }
  const ended = end(pid);
  return {
    stdin,
    stdout,
    ended,
    stop(): Promise<Ending> {
      sweep();
      return ended;
    },
  };
}

/** `spawn` would search only the program's own environment, which seldom has a PATH. */
function locate(name: string, searchPath: string): string {
  if (name.includes("/")) return name;
  const folders = searchPath.split(delimiter).filter(isAbsolute);
  const found = folders.map((folder) => join(folder, name)).find(isExecutable);
  if (!found) throw new NotStarted(`there is no program "${name}" on the PATH`);
  return found;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
