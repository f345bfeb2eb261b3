import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import { z } from "zod";
import { GUEST_SOURCE } from "./guest.ts";

export const MEMORY_MB = 256;

const LIMITS = {
  memoryPages: MEMORY_MB * 16,
  stackBytes: 1024 * 1024,
  logLines: 100,
  lineLength: 1000,
};

/** QuickJS limits only its own stack. The thread's stack fills much faster, and must not overflow first. */
const THREAD_STACK_MB = 64;

export interface ScriptTask {
  code: string;
  /** Each call's argument, as JSON `[key, value]` pairs. A repeated key continues an array. */
  calls: string[][];
  maxResultBytes: number;
}

/** A worker says that it has started, and then gives each call's outcome. Running out of memory ends it. */
export const messageSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("started") }),
  z.object({ type: z.literal("returned"), json: z.string(), logs: z.array(z.string()) }),
  z.object({ type: z.literal("threw"), message: z.string() }),
  z.object({ type: z.literal("too_large"), bytes: z.number() }),
  z.object({ type: z.literal("out_of_memory") }),
]);
export type WorkerResult = Exclude<z.infer<typeof messageSchema>, { type: "started" }>;

/** A string, because no file path works in both a bundle and the source tree. Thread exit frees all memory. */
const WORKER_SOURCE = `
const { parentPort, workerData } = require("node:worker_threads");
const { quickjsPath, guestSource, limits, code, calls, maxResultBytes } = workerData;
const { newQuickJSWASMModuleFromVariant, newVariant, RELEASE_SYNC } = require(quickjsPath);

const clip = (text) => (text.length > limits.lineLength ? text.slice(0, limits.lineLength) + "…" : text);

class Thrown extends Error {}

// The whole allowance is reserved at once and costs nothing until touched. A request for more ends the thread, so a
// script can't catch the failure and carry on.
const wasmMemory = new WebAssembly.Memory({ initial: limits.memoryPages, maximum: limits.memoryPages });
wasmMemory.grow = () => {
  parentPort.postMessage({ type: "out_of_memory" });
  process.exit();
};

function call(quickjs, pieces) {
  const vm = quickjs.newContext();
  vm.runtime.setMaxStackSize(limits.stackBytes);

  const logs = [];
  const writeLog = vm.newFunction("writeLog", (line) => {
    if (logs.length < limits.logLines) logs.push(clip(vm.getString(line)));
    else logs[limits.logLines] = "… later lines were dropped";
  });
  const guest = vm.callFunction(vm.evalCode(guestSource, "guest.js").unwrap(), vm.undefined, writeLog).unwrap();

  function valueOf({ value, error }) {
    if (!error) return value;
    const described = vm.callMethod(guest, "describe", [error]);
    const message = described.error ? "The script threw a value that can't be shown" : vm.getString(described.value);
    throw new Thrown(clip(message));
  }

  function evaluate() {
    const compiles = !vm.evalCode(code, "script.js", { type: "global", compileOnly: true }).error;
    const type = !compiles && /(^|[;}])\\s*(export|import)\\b/m.test(code) ? "module" : "global";
    const exported = valueOf(vm.evalCode(code, "script.js", { type }));
    return type === "module" ? exported : vm.undefined;
  }

  for (const piece of pieces) vm.newString(piece).consume((text) => valueOf(vm.callMethod(guest, "receive", [text])));
  const promise = valueOf(vm.callMethod(guest, "run", [evaluate()]));
  valueOf(vm.runtime.executePendingJobs());
  const state = vm.getPromiseState(promise);
  if (state.type === "pending") throw new Thrown("The script awaits a promise that never settles");

  const json = vm.getString(valueOf(state));
  const bytes = Buffer.byteLength(json);
  return bytes > maxResultBytes ? { type: "too_large", bytes } : { type: "returned", json, logs };
}

newQuickJSWASMModuleFromVariant(newVariant(RELEASE_SYNC, { wasmMemory })).then((quickjs) => {
  parentPort.postMessage({ type: "started" });
  for (const pieces of calls) {
    try {
      parentPort.postMessage(call(quickjs, pieces));
    } catch (error) {
      if (!(error instanceof Thrown)) throw error;
      parentPort.postMessage({ type: "threw", message: error.message });
    }
  }
  process.exit();
});
`;

/** Runs a script on its own thread, which `terminate` can stop anywhere, even inside a regex or a sort. */
export function startWorker(task: ScriptTask): Worker {
  const quickjsPath = createRequire(import.meta.url).resolve("quickjs-emscripten");
  return new Worker(WORKER_SOURCE, {
    eval: true,
    workerData: { ...task, quickjsPath, guestSource: GUEST_SOURCE, limits: LIMITS },
    env: {},
    execArgv: [],
    resourceLimits: { stackSizeMb: THREAD_STACK_MB },
  });
}
