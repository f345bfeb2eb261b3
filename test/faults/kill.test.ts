import { expect, onTestFinished, test } from "vitest";
import { OUTCOME_UNKNOWN } from "../../lib/protocol/prompt/wording.ts";
import { billed, DEAR_REPLY, OVERSTAFFED } from "../support/ledger.ts";
import { startMcpServer } from "../support/mcp-server.ts";
import { asking, CRITIC, chain, numbered, peers, supervised, verdict } from "../support/protocols.ts";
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

test("kill -9 in a fan-out repeats only the workers that were in flight", async () => {
  let stuck = ["n1", "n4"];
  const { api, callers, killAndRestart } = await killable(({ system }) =>
    stuck.includes(system) ? { hang: true } : "ok",
  );
  const id = await api.start(supervised(numbered(6)));
  await expect.poll(async () => [callers().length, (await api.get(`/v1/runs/${id}`)).usage.modelCalls]).toEqual([7, 5]);

  await killAndRestart(() => {
    stuck = [];
  });

  expect(await api.wait(id)).toMatchObject({ status: "completed", usage: { modelCalls: 8 } });
  expect(callers().slice(7).sort()).toEqual(["boss", "n1", "n4"]);
});

test("kill -9 in a nested consultation carries on at the same depth", async () => {
  let stuck = "c";
  const { api, callers, killAndRestart } = await killable(({ system, toolResults }) => {
    if (system === stuck) return { hang: true };
    return system === "c" || toolResults.length > 0 ? `${system} answers` : asking([system === "a" ? "b" : "c", "Q"]);
  });
  const id = await api.start(peers(["a", "b", "c"]));
  await expect.poll(callers).toContain("c");

  await killAndRestart(() => {
    stuck = "nobody";
  });

  expect((await api.wait(id)).output).toBe("a answers");
  expect(callers()).toEqual(["a", "b", "c", "c", "b", "a"]);
  expect(await api.transcript(id)).toHaveLength(6);
});

test.each([
  ["a read-only one is called again under the same key", true, "third"],
  ["any other is not, and the model is told that its outcome is unknown", false, OUTCOME_UNKNOWN],
])(
  "cases 1 and 3: kill -9 with two of three tools finished runs neither again; %s",
  async (_, readOnly, lastResult) => {
    const mcp = await startMcpServer({
      one: { run: () => "first" },
      two: { run: () => "second" },
      three: { readOnly, run: () => new Promise(() => {}) },
    });
    onTestFinished(mcp.close);
    const toolCalls = ["one", "two", "three"].map((name) => ({ name, arguments: {} }));
    const { api, fake, killAndRestart } = await killable(({ messages }) =>
      messages.length === 1 ? { toolCalls } : "Done.",
    );
    await api.ok("PUT", "/v1/connections/box", mcp.connection());
    await api.ok("PUT", "/v1/connections/fake", fake.connection("bedrock"));
    const id = await api.start(chain(["a"], { a: { tools: ["box/*"] } }));
    await expect.poll(async () => [mcp.calls.length, (await api.steps(id, "a")).length]).toEqual([3, 3]);
    const { idempotencyKey } = mcp.calls.find((call) => call.tool === "three");

    await killAndRestart(() => {
      mcp.tools.three.run = () => "third";
    });

    expect((await api.wait(id)).status).toBe("completed");
    expect(mcp.calls.slice(3)).toMatchObject(readOnly ? [{ tool: "three", idempotencyKey }] : []);
    expect(fake.calls.map((call) => call.toolResults.map(({ text }) => text))).toEqual([
      [],
      ["first", "second", lastResult],
    ]);
  },
);

test("100 workers never spend past the cap by the provider's ledger, though calls in flight are lost to kill -9", async () => {
  let hangFrom = 4;
  const { api, fake, killAndRestart } = await killable(() =>
    fake.calls.length >= hangFrom ? { hang: true } : DEAR_REPLY,
  );
  const id = await api.start({ ...OVERSTAFFED, supervisor: { maxConcurrency: 4 } });
  await expect.poll(() => fake.calls.length).toBe(7);

  await killAndRestart(() => {
    hangFrom = Number.POSITIVE_INFINITY;
  });

  expect(await api.wait(id)).toMatchObject({ status: "limit_reached", usage: { modelCalls: 6 } });
  expect(fake.calls).toHaveLength(10);
  expect(billed(fake.calls)).toBeLessThanOrEqual(OVERSTAFFED.limits.costUsd);
});
