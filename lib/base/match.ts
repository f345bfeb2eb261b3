import { once } from "node:events";
import { createContext, Script } from "node:vm";
import { Worker } from "node:worker_threads";
import { pace } from "./pace.ts";

/** Nearly every match ends in less time than a thread takes to start. */
const QUICK_MS = 20;

const MATCH = "new RegExp(pattern, 'm').test(text)";

/** Inline source, because a file would have different paths in the build and in the source tree. */
const THREAD_SOURCE = `
const { parentPort, workerData: { timeout, ...given } } = require("node:worker_threads");
try {
  parentPort.postMessage(require("node:vm").runInNewContext(${JSON.stringify(MATCH)}, given, { timeout }));
} catch {
  parentPort.postMessage(undefined);
}
`;

/** Made once, since a new context takes far longer than a match. */
let quick: { script: Script; context: object } | undefined;

/** Whether the pattern matches; undefined if that takes too long to tell. A slow one gets a thread of its own. */
export async function matchWithin(timeout: number, pattern: string, text: string): Promise<boolean | undefined> {
  await pace();
  quick ??= { script: new Script(MATCH), context: createContext() };
  try {
    return quick.script.runInContext(Object.assign(quick.context, { pattern, text }), { timeout: QUICK_MS }) === true;
  } catch {
    const workerData = { timeout, pattern, text };
    const [isMatch] = await once(
      new Worker(THREAD_SOURCE, { eval: true, workerData, env: {}, execArgv: [] }),
      "message",
    );
    return typeof isMatch === "boolean" ? isMatch : undefined;
  }
}
