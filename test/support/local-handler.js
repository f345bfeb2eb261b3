// A Lambda function's module. Each of its processes adds its id to the file that PIDS names.
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";

const note = (pid) => appendFileSync(process.env.PIDS, `${pid}\n`);
note(process.pid);

export async function handler({ tool, ...event }) {
  console.log("Called");
  if (tool === "fail") throw new RangeError(`No access to ${process.env.DATABASE}`);
  if (tool === "exit") process.exit(4);
  const globals = ["require", "module", "__dirname", "fs", "crypto", "load"].filter((name) => name in globalThis);
  if (tool !== "hang") return { ...event, variables: Object.keys(process.env), globals };
  note(spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { detached: true }).pid);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
}
