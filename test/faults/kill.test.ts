import { expect, test } from "vitest";
import { CRITIC, chain, verdict } from "../support/protocols.ts";
import { killable } from "./killed.ts";

test("after kill -9 in the middle of a chain, a restart finishes the run and sends no finished call again", async () => {
  let stuck = "c";
  const { api, callers, killAndRestart } = await killable(({ system }) => {
    if (system === stuck) return { hang: true };
    return system === "critic" ? verdict(true) : `${system} done`;
  });
  const id = await api.start(chain(["a", "b", "c", "d"], { b: { critic: CRITIC } }));
  await expect.poll(callers).toContain("c");

  await killAndRestart(() => {
    stuck = "nobody";
  });

  expect(await api.wait(id)).toMatchObject({ status: "completed", output: "d done", usage: { modelCalls: 5 } });
  expect(callers()).toEqual(["a", "b", "critic", "c", "c", "d"]);
});
