import { type ChildProcess, spawn } from "node:child_process";
import type { Writable } from "node:stream";

/**
 * Acts when its stdin closes, which happens however its parent dies. It follows children into groups of their own, as
 * a browser makes one. A zombie counts as gone, since a container may have nothing that reaps it.
 */
const WATCHDOG = String.raw`
const fs = require("node:fs");
const groups = new Set([process.argv[1]]);
const holdsInput = process.argv[2] === "true";
function rowOf(pid) {
  try { return [[pid, ...fs.readFileSync("/proc/" + pid + "/stat", "latin1").split(") ").at(-1).split(" ", 3)]]; }
  catch { return []; }
}
function rows() {
  if (process.platform === "linux") return fs.readdirSync("/proc").filter(Number).flatMap(rowOf);
  const listed = require("node:child_process").execSync("/bin/ps -A -o pid= -o state= -o ppid= -o pgid=");
  return String(listed).trim().split("\n").map((line) => line.trim().split(/\s+/));
}
function anyAlive() {
  const all = rows().filter(([, state]) => state[0] !== "Z");
  const groupOf = new Map(all.map(([pid, , , group]) => [pid, group]));
  for (const known of groups) for (const [, , parent, group] of all) if (groupOf.get(parent) === known) groups.add(group);
  return all.some(([, , , group]) => groups.has(group));
}
async function allow(ms) {
  for (const end = Date.now() + ms; anyAlive() && Date.now() < end; ) await new Promise((go) => setTimeout(go, 25));
}
function signal(name) {
  for (const group of groups) try { if (group > 1) process.kill(-group, name); } catch {}
}
process.stdin.resume().on("close", async () => {
  try {
    await allow(0);
    if (holdsInput) { fs.closeSync(3); await allow(300); }
    signal("SIGTERM");
    await allow(300);
  } finally {
    signal("SIGKILL");
  }
});`;

/**
 * Starts a process that ends the group, and all that descends from it, once this process is gone or closes the watchdog's stdin.
 * It keeps `input`, the group's own stdin, open until it has seen who descends from whom: a server exits as soon as that closes.
 */
export function startWatchdog(group: number, input?: Writable): ChildProcess {
  return spawn(process.execPath, ["-e", WATCHDOG, String(group), String(input !== undefined)], {
    env: {},
    detached: true,
    stdio: ["pipe", "ignore", "ignore", input ?? "ignore"],
  }).on("error", () => signalGroup(group, "SIGKILL"));
}

export function signalGroup(group: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-group, signal);
  } catch {
    // The group has already exited.
  }
}

/** Follows a process's name in a sentence. */
export function endingOf({ exitCode, signalCode }: ChildProcess): string {
  return exitCode === null ? `was ended by ${signalCode}` : `exited with code ${exitCode}`;
}
