import { expect, test } from "vitest";
import { firstCursor } from "../../lib/engine/strategy/cursor.ts";
import { chain } from "../support/protocols.ts";
import type { useWorld } from "../support/world.ts";

export function workflowsContract({ api, fake, callers, deployment }: ReturnType<typeof useWorld>) {
  const workflows = () => deployment().platform.workflows;
  const status = (name: string) => workflows().status("chain", name);

  test("a name that was never started is missing", async () => {
    expect(await status("never-started")).toBe("missing");
  });

  test("an execution is running until it ends, and its name starts no other meanwhile, with any input", async () => {
    fake.respond = () => ({ hang: true });
    const id = await api.start(chain(["a"]));
    await expect.poll(callers).toEqual(["a"]);

    await workflows().start("chain", `${id}-1`, firstCursor(id, 1, "a"));
    await workflows().start("chain", `${id}-1`, { ...firstCursor(id, 1, "a"), steps: 1 });
    expect(await status(`${id}-1`)).toBe("running");

    await api.cancel(id);
    await expect.poll(() => status(`${id}-1`)).toBe("ended");
    expect(callers()).toEqual(["a"]);
  });

  test("the name of an execution that has ended starts nothing", async () => {
    const start = () => workflows().start("chain", "once", firstCursor("run_absent", 1, "a"));
    await start();
    await expect.poll(() => status("once")).toBe("ended");
    expect(await start()).toBe(false);
    expect(await status("once")).toBe("ended");
  });
}
