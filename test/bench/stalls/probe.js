// Loaded into `consort serve`. On SIGUSR2 it prints what it has seen since the last one, as a line on stderr.
import { readFileSync, writeFileSync } from "node:fs";
import { isMainThread } from "node:worker_threads";

/** The time that this thread has spent on a core, which other work on the machine doesn't stretch. */
const cpuMs = () => Number(readFileSync("/proc/thread-self/schedstat", "utf8").split(" ")[0]) / 1e6;
const peakMb = () => Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1]) / 1024;

let last = { wall: performance.now(), cpu: cpuMs() };
let seen = { stallMs: 0, stallCpuMs: 0, cpuMs: 0 };

function tick() {
  const now = { wall: performance.now(), cpu: cpuMs() };
  seen.stallMs = Math.max(seen.stallMs, now.wall - last.wall);
  seen.stallCpuMs = Math.max(seen.stallCpuMs, now.cpu - last.cpu);
  seen.cpuMs += now.cpu - last.cpu;
  last = now;
}

if (isMainThread) {
  setInterval(tick, 5).unref();
  process.on("SIGUSR2", () => {
    tick();
    console.error(`probe ${JSON.stringify({ ...seen, peakMb: peakMb() })}`);
    seen = { stallMs: 0, stallCpuMs: 0, cpuMs: 0 };
    // Linux then starts the peak afresh.
    writeFileSync("/proc/self/clear_refs", "5");
  });
}
