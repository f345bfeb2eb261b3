import { AsyncLocalStorage } from "node:async_hooks";
import { aroundEveryCall } from "./writes.ts";

function bytesOf(value: unknown): number {
  if (value instanceof Uint8Array) return value.length;
  if (Array.isArray(value)) return value.reduce((sum, inner) => sum + bytesOf(inner), 0);
  return JSON.stringify(value ?? null).length;
}

/** Backend options that count what the state machines' tasks move. A client's polling is left out. */
export function trafficMeter() {
  const total = { written: 0, read: 0, calls: 0, blobCalls: 0, blobBytes: 0 };
  const inTask = new AsyncLocalStorage();
  const instrument = aroundEveryCall(async ({ name, isWrite, input }, perform) => {
    const counted = inTask.getStore();
    const result = await perform();
    if (!counted) return result;
    const bytes = bytesOf(isWrite ? input : (result?.output ?? result));
    total.calls++;
    total[isWrite ? "written" : "read"] += bytes;
    if (name.startsWith("blobs.")) {
      total.blobCalls++;
      total.blobBytes += bytes;
    }
    return result;
  });
  const intercept = (invoke) => (task, cursor) => inTask.run(true, invoke, task, cursor);
  return { total, options: { instrument, intercept } };
}

/** Backend options that keep the size of every item and object that is stored, whoever wrote it. */
export function storageMeter() {
  const sizes = new Map<string, number>();
  const instrument = aroundEveryCall(async ({ name, input }, perform) => {
    const result = await perform();
    if (name.startsWith("PutItem")) sizes.set(`${input.Item.pk} ${input.Item.sk}`, bytesOf(input.Item));
    if (name.startsWith("blobs.put ")) sizes.set(input[0], input[1].length);
    return result;
  });
  return { stored: () => [...sizes.values()].reduce((sum, bytes) => sum + bytes, 0), options: { instrument } };
}
