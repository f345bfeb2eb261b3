import { expect, onTestFinished, test } from "vitest";
import { putBacklog } from "../support/backlogs.ts";
import { addDataset } from "../support/datasets.ts";
import { fields, looped, mapped, router } from "../support/graphs.ts";
import { latch } from "../support/latch.ts";
import { startMcpServer } from "../support/mcp-server.ts";
import { asking, CRITIC, chain, numbered, peers, supervised, verdict } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";

const { api, fake } = useWorld();

type Run = { id: string };

const pathOf = (a: Run, b: Run, query = "") => `/v1/runs/${a.id}/comparison?with=${b.id}${query}`;
/** One pair to a page, so that every position serves as a cursor. */
const pairs = (a: Run, b: Run) => api.list(pathOf(a, b, "&limit=1"));
const differing = (a: Run, b: Run) => api.list(pathOf(a, b, "&differing=true"));
const turns = (all) => all.map(({ left, right }) => `${left?.turn ?? "-"} ${right?.turn ?? "-"}`);
const partOf = (pair, name: string) => pair.parts.find((part) => part.name === name);

test("each node is paired in order, with what was sent, what came back, its cost and what differs", async () => {
  fake.respond = ({ system, prompt }) => (prompt.includes("Mended") ? "Better" : `${system} says so`);
  const a = await api.run(chain(["a", "b", "c"]));
  const edit = { prompt: "Mended.", settings: { temperature: 0.5 }, maxIterations: 3 };
  const b = await api.run(chain(["a", "b", "c"], { b: edit }));

  const all = await pairs(a, b);
  expect(all.map(({ right, differences }) => [right.turn, differences])).toEqual([
    ["a", []],
    ["b", ["prompt", "settings.temperature", "maxIterations", "text"]],
    ["c", ["prompt"]],
  ]);
  expect(all[1].left).toMatchObject({ run: a.id, status: "completed", usage: a.nodes.b.usage });
  expect(partOf(all[1], "model")).toEqual({
    ...{ name: "model", kind: "sent", cut: false },
    ...{ left: "fake/model", right: "fake/model" },
  });
  expect(partOf(all[1], "text")).toMatchObject({ kind: "received", patch: "@@ -1,1 +1,1 @@\n-b says so\n+Better\n" });
  expect(await differing(a, b)).toEqual(all.slice(1));
  expect(await differing(a, a)).toEqual([]);
});

test("a node that one protocol lacks stands alone, and a branch not taken says why", async () => {
  const [a, b] = [await api.run(chain(["a", "old", "c"])), await api.run(chain(["a", "new", "c"]))];
  expect(turns(await pairs(a, b))).toEqual(["a a", "old -", "- new", "c c"]);

  const routed = (queue: string) => {
    fake.respond = () => fields({ queue });
    return api.run(router());
  };
  const [classify, billing] = await differing(await routed("billing"), await routed("other"));
  expect(partOf(classify, "fields").patch).toContain('+  "queue": "other"');
  expect(partOf(billing, "skipReason")).toMatchObject({ left: null, right: expect.stringContaining("only if") });
});

test("passes are paired by number, and a node outside a loop meets the first", async () => {
  fake.respond = () => fields({ passed: false });
  const [short, long] = [await api.run(looped({ max: 1 })), await api.run(looped({ max: 2, onExhausted: "accept" }))];
  const all = await pairs(short, long);
  expect(turns(all)).toEqual([
    "coder:pass-0001 coder:pass-0001",
    "- coder:pass-0002",
    "tester:pass-0001 tester:pass-0001",
    "- tester:pass-0002",
    "ship ship",
  ]);
  expect(all[2].parts.at(-1)).toMatchObject({
    left: expect.stringContaining("loop_exhausted"),
    right: "goes round again",
  });
  expect(turns(await pairs(await api.run(chain(["coder"])), long)).slice(0, 2)).toEqual([
    "coder coder:pass-0001",
    "- coder:pass-0002",
  ]);
});

test("a loop inside a loop gives every pass once, in order", async () => {
  fake.respond = () => fields({ passed: false });
  const loop = (id: string) => ({
    output: { passed: "boolean" },
    loop: { to: "coder", while: { [`${id}.passed`]: false }, max: 2, onExhausted: "accept" },
  });
  const nested = await api.run(chain(["coder", "tester", "ship"], { tester: loop("tester"), ship: loop("ship") }));
  const all = await pairs(await api.run(looped({ max: 2, onExhausted: "accept" })), nested);
  expect(turns(all).slice(0, 5)).toEqual([
    "coder:pass-0001 coder:pass-0001:pass-0001",
    "- coder:pass-0001:pass-0002",
    "coder:pass-0002 coder:pass-0002:pass-0001",
    "- coder:pass-0002:pass-0002",
    "tester:pass-0001 tester:pass-0001:pass-0001",
  ]);
  expect(all.filter(({ right }) => right.usage.modelCalls === 1)).toHaveLength(nested.usage.modelCalls);
});

test("a tool node's arguments and result are compared, and so is the data that an agent could read", async () => {
  const mcp = await startMcpServer({ look: { run: ({ topic }) => `Seen ${topic}` } });
  onTestFinished(() => mcp.close());
  await api.ok("PUT", "/v1/connections/box", mcp.connection());
  const look = { type: "tool", tool: "box/look", arguments: { topic: "{{input.topic}}" } };
  const nodes = { reader: { prompt: "Read.", datasets: ["sightings"] }, look };
  const run = async (topic: string) => {
    await addDataset(api, "sightings", `animal,count\n${topic},1\n`);
    return api.run({ inputs: { topic: "string" }, nodes, edges: [["reader", "look"]] }, { topic });
  };
  const [reader, tool] = await differing(await run("owls"), await run("bats"));
  expect(reader.differences).toContain("datasetHashes");
  expect([tool.differences, partOf(tool, "text").right]).toEqual([["arguments", "text"], "Seen bats"]);
});

test("items are paired by value, so one inserted, edited or moved is one difference", async () => {
  fake.respond = ({ system, prompt }) => (system === "worker" ? `On ${prompt}` : "Done.");
  const run = (items: string[]) => api.run(mapped(), { items });
  const items = numbered(5, "i");
  const a = await run(items);
  const inserted = await run(["new", ...items]);
  expect(turns(await differing(a, inserted))).toEqual(["- worker:item-0000", "reducer reducer"]);
  expect(turns(await pairs(a, inserted)).slice(0, 3)).toEqual([
    "worker worker",
    "- worker:item-0000",
    "worker:item-0000 worker:item-0001",
  ]);

  const [edited] = await differing(a, await run(items.with(2, "other")));
  expect([edited.left.turn, edited.differences]).toEqual(["worker:item-0002", ["item", "prompt", "text"]]);
  const moved = await differing(a, await run(items.toReversed()));
  expect(moved.map(({ differences }) => differences)).toEqual([["order"], ["prompt"]]);
});

test("a child run's turns follow the turn that runs it, and it can be compared alone", async () => {
  const team = await api.publish({
    inputs: { topic: "string" },
    ...supervised(["x"], { x: { prompt: "{{input.topic}}" } }),
  });
  const sub = { type: "protocol", protocol: team, each: "input.items", input: { topic: "{{item}}" } };
  const run = (items: string[]) => api.run({ inputs: { items: "array" }, nodes: { sub } }, { items });
  const [a, b] = [await run(["owls"]), await run(["bats", "owls"])];
  const all = await pairs(a, b);
  expect(all.map(({ right }) => `${right.run.replace(b.id, "")} ${right.turn}`)).toEqual([
    " sub",
    ...["0000", "0001"].flatMap((n) => [
      ` sub:item-${n}`,
      ...["boss:brief", "x", "boss"].map((turn) => `~sub:item-${n} ${turn}`),
    ]),
  ]);
  expect(all.slice(5).map(({ left, differences }) => [left.status, differences])).toEqual(
    Array(4).fill(["completed", []]),
  );

  const alone = await differing({ id: `${a.id}~sub:item-0000` }, { id: `${b.id}~sub:item-0000` });
  expect(
    partOf(
      alone.find(({ left }) => left.turn === "x"),
      "prompt",
    ).patch,
  ).toMatch(/^-owls\n\+bats$/m);
});

test("a peer's questions are paired in the order that it got them, with the asker's tool calls", async () => {
  const run = (...questions: [string, string][]) => {
    let hasAsked = false;
    fake.respond = () => {
      const reply = hasAsked ? "Said." : asking(...questions);
      hasAsked = true;
      return reply;
    };
    return api.run(peers(["lead", "p", "q"]));
  };
  const all = await pairs(await run(["q", "Why?"]), await run(["p", "Who?"], ["q", "Why?"]));
  expect(turns(all)).toEqual(["lead lead", "p p:ask-001", "q:ask-001 q:ask-002"]);
  expect(partOf(all[0], "toolCalls").patch).toContain('+ask_p {"question":"Who?"}');
});

test("a failed run is compared with one that is still going", async () => {
  const protocol = chain(["a", "b", "c"], { a: { critic: CRITIC } });
  const held = latch();
  onTestFinished(held.open);
  const respond = (atB: () => unknown) => {
    fake.respond = ({ system }) => (system === "critic" ? verdict(true, "Sound.") : system === "b" ? atB() : "Said.");
  };
  respond(() => ({ error: { status: 400, message: "Malformed" } }));
  const failed = await api.run(protocol);
  respond(() => held.opened.then(() => "Late."));
  const going = { id: await api.start(protocol) };
  await expect
    .poll(async () => (await pairs(failed, going)).map(({ left, right }) => `${left.status} ${right.status}`))
    .toEqual(["completed completed", "failed running", "skipped pending"]);

  const [a, b] = await pairs(failed, going);
  expect(partOf(a, "verdicts").right).toBe("approved: Sound.");
  expect([b.differences, partOf(b, "error").left]).toEqual([["status", "error"], expect.stringContaining("Malformed")]);
  held.open();
  await api.wait(going.id);
});

test("long texts are compared whole, but cut in the reply, and end a page early", async () => {
  const run = (ending: string) => {
    fake.respond = ({ prompt }) => "word ".repeat(300_000) + (prompt === "i11" ? ending : "");
    return api.run(
      { inputs: { items: "array" }, nodes: { worker: mapped().nodes.worker } },
      { items: numbered(13, "i") },
    );
  };
  const [a, b] = [await run("old"), await run("new")];
  expect(await api.get(pathOf(a, b, "&differing=true"))).toEqual({ items: [], nextCursor: expect.any(String) });
  const found = await differing(a, b);
  expect(found.map((pair) => partOf(pair, "text"))).toMatchObject([
    { cut: true, right: expect.stringMatching(/new$/) },
  ]);
  expect(JSON.stringify(found).length).toBeLessThan(10_000);
});

test("a reused turn says so, and costs nothing", async () => {
  const a = await api.run(chain(["a", "b"]));
  const b = await api.wait(
    (await api.ok("POST", "/v1/runs", { protocol: a.protocol, reuse: { run: a.id, from: "b" } })).id,
  );
  const [first, second] = await pairs(a, b);
  expect(first).toMatchObject({
    differences: [],
    right: { reusedFrom: a.id, reused: { turns: 1, usage: first.left.usage }, usage: { modelCalls: 0, costUsd: 0 } },
  });
  expect([first.left.reusedFrom, second.right.reusedFrom]).toEqual([undefined, undefined]);
});

test("an unknown run, a backlog's run and another list's cursor are refused", async () => {
  const run = await api.run(chain(["a"]));
  const refusal = async (path: string) => (await api.send("GET", path)).body;
  expect(await refusal(pathOf(run, { id: "run_none" }))).toMatchObject({ status: 404 });
  expect(await refusal(pathOf(run, run, "&cursor=MQ"))).toMatchObject({ errors: [{ path: "cursor" }] });
  expect(await refusal(`/v1/runs/${run.id}/comparison`)).toMatchObject({ errors: [{ path: "with" }] });

  const backlog = await putBacklog(api, { stories: [] });
  const other = await api.wait((await api.ok("POST", `/v1/backlogs/${backlog.name}/runs`, {})).id);
  expect((await refusal(pathOf(run, other))).detail).toContain("is a backlog's run");
});
