import { expect, test } from "vitest";
import { linesOf } from "../support/api.ts";
import { fields, looped, mapped, router } from "../support/graphs.ts";
import { latch } from "../support/latch.ts";
import { chain, supervised } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, callers } = useWorld();

const turnsOf = (id: string, node: string, query = "") =>
  api.list(`/v1/runs/${id}/nodes/${node}/turns?limit=2${query}`);

test("a skipped node says why, and no message goes to it", async () => {
  fake.respond = ({ system }) => (system === "classify" ? fields({ queue: "other" }) : "Done.");
  const { id } = await api.run(router());
  expect(await api.node(id, "billing")).toMatchObject({
    status: "skipped",
    skipReason: "It runs only if classify.queue is billing",
  });
  expect(linesOf(await api.transcript(id))).toEqual([
    "user>classify",
    "classify>technical",
    "technical>reply",
    "reply>user",
  ]);

  const never = { when: { "input.go": true } };
  const passed = await api.run(
    { inputs: { go: "boolean" }, ...chain(["a", "b", "c", "d"], { b: never, d: never }) },
    { go: false },
  );
  expect(linesOf(await api.transcript(passed.id))).toEqual(["user>a", "a>c", "c>user"]);
});

test("each pass can be read alone, a bare id is the latest, and only the last pass goes onward", async () => {
  fake.respond = ({ system }) => (system === "tester" ? fields({ passed: false }) : `${system} ${callers().length}`);
  const { id } = await api.run(looped({ max: 2, onExhausted: "accept" }));
  expect((await turnsOf(id, "coder")).map(({ turn, passes }) => [turn, passes])).toEqual([
    ["coder:pass-0001", [1]],
    ["coder:pass-0002", [2]],
  ]);
  expect(await api.node(id, "coder:pass-0001")).toMatchObject({ output: "coder 1", usage: { modelCalls: 1 } });
  expect(await api.node(id, "coder")).toMatchObject({ output: "coder 3", passes: 2, usage: { modelCalls: 2 } });
  expect((await api.node(id, "tester")).caveats).toEqual([expect.stringContaining("used up its passes")]);
  expect(linesOf(await api.transcript(id))).toEqual([
    "user>coder",
    "coder>tester",
    "tester>coder",
    "coder>tester",
    "tester>ship",
    "ship>user",
  ]);
  expect((await api.send("GET", `/v1/runs/${id}/nodes/coder:pass-0003`)).status).toBe(404);
});

test("a map in a loop lists its passes or its items alone", async () => {
  fake.respond = () => fields({ passed: false });
  const protocol = looped({ max: 2, onExhausted: "accept" }, { coder: { each: "input.items" } });
  const { id } = await api.run({ inputs: { items: "array" }, ...protocol }, { items: ["a"] });
  const names = async (kind: string) => (await turnsOf(id, "coder", `&kind=${kind}`)).map(({ turn }) => turn);
  expect(await names("pass")).toEqual(["coder:pass-0001", "coder:pass-0002"]);
  expect(await names("item")).toEqual(["coder:pass-0001:item-0000", "coder:pass-0002:item-0000"]);
});

test("items are listed by status and read alone, and a late one moves no message's number", async () => {
  const held = latch();
  fake.respond = async ({ prompt }) => {
    if (prompt === "a") await held.opened;
    return prompt === "b" ? { error: { status: 400, message: "Malformed" } } : `On ${prompt}`;
  };
  const id = await api.start(mapped({ onItemFailure: "skip" }), { items: ["a", "b", "c"] });
  await expect
    .poll(async () => (await turnsOf(id, "worker")).map(({ status }) => status))
    .toEqual(["running", "failed", "completed"]);
  const early = await api.transcript(id);
  held.open();
  await api.wait(id);

  expect(await api.transcript(id)).toEqual(expect.arrayContaining(early));
  expect(early.at(-1)).toMatchObject({
    from: "worker",
    to: "reducer",
    turn: "worker:item-0002",
    parts: [{ text: "On c" }],
  });
  expect(await turnsOf(id, "worker", "&status=failed")).toMatchObject([{ turn: "worker:item-0001", item: 1 }]);
  expect(await api.steps(id, "worker:item-0002")).toMatchObject([{ type: "model_call", prompt: "c" }]);
});

test("a child run is read by its id as any run is, and refers a cancel to its parent", async () => {
  const team = await api.publish({ inputs: { topic: "string" }, ...supervised(["x"]) });
  const middle = await api.publish({
    inputs: { topic: "string" },
    nodes: { team: { type: "protocol", protocol: team, input: { topic: "{{input.topic}}" } } },
  });
  const sub = { type: "protocol", protocol: middle, each: "input.items", input: { topic: "{{item}}" } };
  const { id } = await api.run({ inputs: { items: "array" }, nodes: { sub } }, { items: ["owls", "bats"] });

  const { childRun, usage } = (await turnsOf(id, "sub"))[1];
  const inner = (await api.node(childRun, "team")).childRun;
  expect([inner, usage.modelCalls]).toEqual([`${id}~sub:item-0001~team`, 3]);
  expect(await api.get(`/v1/runs/${inner}`)).toMatchObject({
    ...{ id: inner, protocol: team, revision: 1, status: "completed", output: "boss says so" },
    ...{ parent: { run: childRun, turn: "team" }, usage: { modelCalls: 3 }, nodes: { x: { status: "completed" } } },
  });
  expect((await api.get(`/v1/runs/${inner}/spec`)).input).toEqual({ topic: "bats" });
  expect(linesOf(await api.transcript(inner))).toEqual(["user>boss", "boss>x", "x>boss:completed", "boss>user"]);
  const encoded = inner.replaceAll(":", "%3A").replaceAll("~", "%7e");
  expect((await api.get(`/v1/runs/${encoded}/nodes/boss%3Abrief`)).id).toBe("boss:brief");
  expect((await api.steps(inner, "boss")).map(({ turn }) => turn)).toEqual(["boss:brief", "boss"]);
  expect((await api.send("POST", `/v1/runs/${inner}/cancel`)).body.detail).toContain(`part of ${id}`);
  expect((await api.send("GET", `/v1/runs/${id}~sub`)).status).toBe(404);
});
