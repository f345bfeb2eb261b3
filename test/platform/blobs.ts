import { expect, test } from "vitest";
import type { Blobs } from "../../lib/platform/platform.ts";

export function blobsContract(blobs: () => Blobs) {
  const exists = async (key: string) => (await blobs().get(key)) !== undefined;

  test.each([
    ["every byte value", Uint8Array.from({ length: 256 }, (_, byte) => byte)],
    ["no bytes", new Uint8Array()],
    ["5 MB", Buffer.alloc(5 * 1024 * 1024, "語")],
  ])("an object of %s comes back as it was put", async (_, bytes) => {
    await blobs().put(`kept/${bytes.length}`, bytes);
    expect(Buffer.compare(await blobs().get(`kept/${bytes.length}`), bytes)).toBe(0);
  });

  test("a key that was never put is undefined, even beside one that was", async () => {
    await blobs().put("beside/one", Buffer.from("1"));
    expect([await exists("beside/two"), await exists("nowhere/one")]).toEqual([false, false]);
  });

  test("putting one object several times at once leaves it whole", async () => {
    await Promise.all([1, 2, 3, 4].map(() => blobs().put("again/object", Buffer.from("same"))));
    expect(Buffer.from(await blobs().get("again/object")).toString()).toBe("same");
  });

  test("deleting a folder takes all that is under it, and spares a folder whose name starts the same", async () => {
    const keys = ["doomed/a/1", "doomed/a/deep/2", "doomed/ab/1"];
    for (const key of keys) await blobs().put(key, Buffer.from(key));
    await blobs().deleteFolder("doomed/a");
    expect(await Promise.all(keys.map(exists))).toEqual([false, false, true]);
  });

  test("deleting a folder that doesn't exist is no error", async () => {
    await expect(blobs().deleteFolder("never/there")).resolves.toBeUndefined();
  });
}
