import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

export const DATABASE = "postgres://app:Pw-7731-xq@db/orders";

/** A zombie is dead, and stays listed in a container where nothing reaps it. */
function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** Connections to the test's stdio server and local handler, and every process that those have been or started. */
export function trackedPrograms() {
  const folder = mkdtempSync(join(tmpdir(), "consort-programs-"));
  const file = join(folder, "pids");
  const started = () => (existsSync(file) ? readFileSync(file, "utf8").trim().split("\n").map(Number) : []);
  const alive = () => started().filter(isAlive);
  onTestFinished(() => {
    for (const pid of alive()) process.kill(pid, "SIGKILL");
    rmSync(folder, { recursive: true });
  });
  const cwd = import.meta.dirname;
  const tools = ["echo", "fail", "exit", "hang"].map((name) => ({ name }));
  return {
    started,
    alive,
    server: { type: "mcp", command: [process.execPath, "stdio-server.js", file], cwd, env: { DATABASE } },
    handler: { type: "lambda", localHandler: "local-handler.js", cwd, env: { DATABASE, PIDS: file }, tools },
  };
}
