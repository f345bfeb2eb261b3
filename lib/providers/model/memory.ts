import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const LARGE_BYTES = 4 * 1024 * 1024;

/**
 * Sending a file leaves ten times its size in garbage, which V8 lets pile up over several calls until a function's
 * 512 MB are nearly gone. So the last call's is collected before a large one.
 */
export function makeRoomFor(bytes: number): void {
  if (bytes < LARGE_BYTES) return;
  setFlagsFromString("--expose-gc");
  // One collection frees in the background. The second waits for that.
  runInNewContext("gc(); gc()");
}
