import { expect, test } from "vitest";
import type { Secrets } from "../../lib/platform/platform.ts";

export function secretsContract(secrets: () => Secrets) {
  test("a secret comes back as it was created, and an unknown name is undefined", async () => {
    const value = '{"apiKey":"語🙂\\n"}';
    await secrets().create("contract/kept", value);
    expect([await secrets().get("contract/kept"), await secrets().get("contract/kep")]).toEqual([value, undefined]);
  });

  test("a second create changes nothing", async () => {
    await secrets().create("contract/once", "first");
    await secrets().create("contract/once", "second");
    expect(await secrets().get("contract/once")).toBe("first");
  });

  test("secrets that are created at once are all kept", async () => {
    const names = ["a", "b", "c", "d"].map((name) => `contract/many/${name}`);
    await Promise.all(names.map((name) => secrets().create(name, name)));
    expect(await Promise.all(names.map((name) => secrets().get(name)))).toEqual(names);
  });

  test("a deleted secret is gone at once, and deleting it again is no error", async () => {
    await secrets().create("contract/deleted", "value");
    await secrets().delete("contract/deleted");
    expect(await secrets().get("contract/deleted")).toBeUndefined();
    await expect(secrets().delete("contract/deleted")).resolves.toBeUndefined();
  });
}
