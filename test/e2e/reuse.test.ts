import { expect, test } from "vitest";
import { fields, looped, mapped, router } from "../support/graphs.ts";
import { latch } from "../support/latch.ts";
import { asking, CRITIC, chain, numbered, peers, supervised, verdict } from "../support/protocols.ts";
import { GUARDED, refunding, refundOnce, useRefunds } from "../support/requests.ts";
import { digest, reuseOf } from "../support/reuse.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, callers, stored } = useWorld();
const { mcp, openOf, answer, refunds } = await useRefunds(api);
const { rerun, said } = reuseOf(api);

const SIX = ["a", "b", "c", "d", "e", "f"];
const EDIT = { prompt: "Mended." };
const echo = (call) => (call.system === "critic" ? verdict(true) : `${call.system} ${digest(call)}`);

/** The new run, and who called the model for it. */
async function again(...given: Parameters<typeof rerun>) {
  fake.calls.length = 0;
  mcp.calls.length = 0;
  return { ...(await rerun(...given)), callers: callers() };
}

test("an edit to node five of six makes two calls, and each call is counted once", async () => {
  fake.respond = echo;
  const first = await api.run(chain(SIX));
  const second = await again(first, chain(SIX, { e: EDIT }));

  expect(second).toMatchObject({ callers: ["e", "f"], reuse: { run: first.id, strict: false, exported: false } });
  expect([second.usage.modelCalls, second.reused.turns, second.reused.usage.modelCalls]).toEqual([2, 4, 4]);
  expect(SIX.map((id) => second.nodes[id].reusedFrom)).toEqual([...Array(4).fill(first.id), undefined, undefined]);
  expect(second.nodes.a).toMatchObject({ usage: { costUsd: 0 }, reused: { usage: first.nodes.a.usage } });
  expect(await api.node(second.id, "a")).toMatchObject({ reusedFrom: first.id, prompt: "Task for a." });
  expect(await api.steps(second.id, "a")).toMatchObject([{ reusedFrom: first.id, usage: { modelCalls: 0 } }]);
  expect(await said(second.id)).toEqual(await said((await api.run(chain(SIX, { e: EDIT }))).id));
  expect((await again(second, chain(SIX, { e: EDIT }))).callers).toEqual([]);
});

test.each([
  ["temperature", { settings: { temperature: 0.3 } }, ["b"]],
  ["model", { model: "fake/other" }, ["b"]],
  ["tools", { tools: ["pay/balance"] }, ["b"]],
  ["critic", { critic: CRITIC }, ["b", "critic"]],
  ["label, which the next prompt shows", { label: "Bee" }, ["c"]],
  ["description, which no prompt shows", { description: "A bee." }, []],
])("after an edit to a node's %s, a later turn whose messages are the same is still reused", async (_, edit, calls) => {
  fake.respond = ({ system }) => (system === "critic" ? verdict(true) : "The same.");
  const first = await api.run(chain(SIX));
  expect((await again(first, chain(SIX, { b: edit, f: { label: "Unseen" } }))).callers).toEqual(calls);
});

test("a value that only the critic reads is noticed", async () => {
  fake.respond = echo;
  const critic = { ...CRITIC, prompt: "Hold it to {{input.rule}}." };
  const protocol = { inputs: { rule: "string" }, ...chain(["a", "b"], { b: { critic } }) };
  const first = await api.run(protocol, { rule: "one" });
  expect((await again(first, protocol)).callers).toEqual([]);
  expect((await again(first, protocol, { input: { rule: "two" } })).callers).toEqual(["b", "critic"]);
});

test("inputs are the source's, but one that was only a default follows the file", async () => {
  const of = (tone: string) => ({
    inputs: { topic: "string", tone: { type: "string", default: tone } },
    ...chain(["a"], { a: { prompt: "{{input.topic}} {{input.tone}}" } }),
  });
  const first = await api.run(
    { ...of("dry"), inputs: { ...of("dry").inputs, gone: "string" } },
    { topic: "Bees", gone: "x" },
  );
  const second = await again(first, of("warm"));
  expect((await api.get(`/v1/runs/${second.id}/spec`)).input).toEqual({ topic: "Bees", tone: "warm" });
});

test("a failed run gives up its finished turns, and its failed one runs on the mended prompt", async () => {
  fake.respond = ({ system, prompt }) =>
    system === "e" && !prompt.includes("Mended") ? { error: { status: 400 } } : "Fine.";
  const first = await api.run(chain(SIX));
  expect([first.status, await again(first, chain(SIX, { e: EDIT }))]).toMatchObject([
    "failed",
    { status: "completed", callers: ["e", "f"] },
  ]);
});

test.each([
  ["a chain", chain(SIX), "d", ["d", "e", "f"]],
  [
    "a branch",
    {
      ...chain(SIX.slice(0, 4)),
      strategy: "pipeline",
      edges: [
        ["a", "b", "d"],
        ["a", "c", "d"],
      ],
    },
    "b",
    ["b", "d"],
  ],
  ["a worker", supervised(["x", "y"], {}, "judge"), "y", ["y", "judge", "boss"]],
  ["a reviewer", supervised(["x", "y"], {}, "judge"), "judge", ["judge", "boss"]],
  ["a supervisor", supervised(["x"]), "boss", ["boss", "x", "boss"]],
])("`from` in %s runs that node and what follows it afresh, and nothing else", async (_, protocol, from, calls) => {
  expect((await again(await api.run(protocol), protocol, { from })).callers).toEqual(calls);
});

test("under a supervisor, an edit to a worker or to the final critic keeps the brief and the other workers", async () => {
  fake.respond = echo;
  const first = await api.run(supervised(["x", "y"]));
  expect((await again(first, supervised(["x", "y"], { y: EDIT }))).callers).toEqual(["y", "boss"]);
  const reviewed = await again(first, supervised(["x", "y"], { boss: { critic: CRITIC } }));
  expect([reviewed.callers, reviewed.nodes.boss.reusedFrom, reviewed.nodes.boss.reused.turns]).toEqual([
    ["boss", "critic"],
    undefined,
    1,
  ]);
});

const consulting = (reply) => (call) => {
  if (call.system !== "lead") return reply(call);
  const asks = [asking(["p", "First?"]), asking(["q", "Second?"])];
  return (
    asks[(call.messages.length - 1) / 2] ?? call.messages.flatMap((message) => message.results?.[0].text ?? []).join()
  );
};

test("among peers, the lead is reused as far as the first answer that comes out otherwise", async () => {
  const team = (overrides = {}) => peers(["lead", "p", "q"], overrides);
  fake.respond = consulting(echo);
  const first = await api.run(team());
  const same = await again(first, team());
  expect([same.callers, same.nodes.lead.reusedFrom, await said(same.id)]).toEqual([[], first.id, await said(first.id)]);

  const edited = await again(same, team({ q: EDIT }));
  expect(edited.callers).toEqual(["q", "lead"]);
  expect(await said(edited.id)).toEqual(await said((await api.run(team({ q: EDIT }))).id));
  expect((await again(edited, team({ q: EDIT }))).callers).toEqual([]);
  expect((await again(first, team(), { from: "q" })).callers).toEqual(["q", "lead"]);
  // The lead reads this in the description of its tool.
  expect((await again(first, team({ q: { description: "Knows." } }))).callers[0]).toBe("lead");

  fake.respond = consulting(() => "The same.");
  expect((await again(await api.run(team()), team({ p: EDIT }))).callers).toEqual(["p"]);
});

test("a branch that is now taken runs, and the rest is reused", async () => {
  fake.respond = (call) => (call.system === "classify" ? fields({ queue: "billing" }) : echo(call));
  const first = await api.run(router());
  const second = await again(first, router({ technical: { when: { "classify.queue": "billing" } } }));
  expect([second.callers, second.nodes.billing.reusedFrom]).toEqual([["technical", "reply"], first.id]);
});

test("a loop that may now go on reuses its earlier passes, and `from` its last node keeps only what came before", async () => {
  fake.respond = (call) => (call.system === "tester" ? fields({ passed: false }) : "Coded.");
  const of = (max: number) => looped({ max, onExhausted: "accept" });
  const first = await api.run(of(2));
  expect((await again(first, of(3))).callers).toEqual(["coder", "tester"]);
  expect((await again(first, of(2), { from: "tester" })).callers).toEqual(["tester", "coder", "tester", "ship"]);
});

test("one more item in a map of 100 costs that item and what follows, wherever it is put", async () => {
  fake.respond = echo;
  const items = numbered(100);
  const protocol = mapped({ maxItems: 200 });
  const first = await api.run(protocol, { items });
  for (const at of [0, 100]) {
    const second = await again(first, protocol, { input: { items: items.toSpliced(at, 0, "new") } });
    expect([second.callers, second.nodes.worker.reused.turns]).toEqual([["worker", "reducer"], 100]);
  }
  expect((await again(first, protocol)).nodes.worker.reusedFrom).toBe(first.id);
  expect((await again(first, protocol, { input: { items: ["n7", "n7"] } })).callers).toEqual(["worker", "reducer"]);
});

test("inside child runs, only the edited node and the new item run", async () => {
  fake.respond = echo;
  const parent = async (overrides = {}) => {
    const child = { inputs: { x: "string" }, ...chain(["in", "out"], { in: { prompt: "{{input.x}}" }, ...overrides }) };
    const sub = { type: "protocol", protocol: await api.publish(child), each: "input.items", input: { x: "{{item}}" } };
    return { inputs: { items: "array" }, nodes: { sub } };
  };
  const first = await api.run(await parent(), { items: ["a", "b"] });
  expect((await again(first, await parent({ out: EDIT }))).callers).toEqual(["out", "out"]);
  expect((await again(first, await parent(), { input: { items: ["c", "b", "a"] } })).callers).toEqual(["in", "out"]);
  expect((await again(first, await parent())).nodes.sub.reusedFrom).toBe(first.id);
  expect((await again(first, await parent(), { from: "sub" })).callers).toHaveLength(4);
});

test("a script is reused until its code or what it is given changes", async () => {
  const of = (extra = "") => ({
    inputs: { n: "integer" },
    nodes: {
      dice: {
        type: "script",
        code: `function main() { return { x: Math.random() }; }${extra}`,
        output: { x: "number" },
      },
    },
  });
  const first = await api.run(of(), { n: 1 });
  expect(await again(first, of())).toMatchObject({ fields: first.fields, nodes: { dice: { reusedFrom: first.id } } });
  expect([(await again(first, of(" "))).reused, (await again(first, of(), { input: { n: 2 } })).reused]).toEqual([
    undefined,
    undefined,
  ]);
});

const PAYERS = {
  "an agent": (keys = {}) => chain(["a"], { a: { ...GUARDED, ...keys } }),
  "a tool node": (keys = {}) => ({
    nodes: { a: { type: "tool", tool: "pay/refund", approve: true, arguments: { amount: 40 }, ...keys } },
  }),
};

test.each(Object.entries(PAYERS))(
  "%s that is reused refunds nothing, and one that runs afresh asks again",
  async (_, of) => {
    fake.respond = refundOnce;
    const first = await answer((await api.run(of())).id, { approved: true });
    const second = await again(first, of());
    expect([second.status, second.output, mcp.calls, await api.list(`/v1/requests?run=${second.id}`)]).toEqual([
      "completed",
      first.output,
      [],
      [],
    ]);

    for (const third of [await again(first, of({ timeoutSeconds: 99 })), await again(second, of(), { from: "a" })]) {
      expect([third.error.code, (await openOf(third.id)).length, refunds()]).toEqual(["needs_answer", 1, []]);
    }
  },
);

test("mending a tool node's output reads its result again, and repeats no call", async () => {
  mcp.tools.refund = { run: () => '{"paid": 40}' };
  const of = (name: string) =>
    PAYERS["a tool node"]({ approve: false, output: { [name]: { type: "integer", required: true } } });
  const first = await api.run(of("payed"));
  expect([first.error.code, (await again(first, of("paid"))).fields, refunds()]).toEqual([
    "fields_missing",
    { paid: 40 },
    [],
  ]);
});

test("a scripted reply is reused, and stays labelled, only until a model takes its connection's name", async () => {
  await api.ok("PUT", "/v1/connections/later", { type: "scripted", rules: [{ reply: "Scripted." }] });
  const protocol = { ...chain(["a"]), model: "later/model" };
  const first = await api.run(protocol);
  expect(await again(first, protocol)).toMatchObject({ scripted: true, reused: { turns: 1 } });
  await api.ok("PUT", "/v1/connections/later", fake.connection());
  expect(await again(first, protocol)).toMatchObject({ scripted: false, callers: ["a"] });
});

test("an approval beside a peer's question is not passed on when the answer changes", async () => {
  fake.respond = (call) =>
    call.system === "lead" && call.messages.length === 1
      ? { toolCalls: [...refunding(40).toolCalls, ...asking(["p", "Well?"]).toolCalls] }
      : echo(call);
  const team = (p = {}) => peers(["lead", "p"], { lead: GUARDED, p });
  const first = await answer((await api.run(team())).id, { approved: true });
  const same = await again(first, team());
  expect([same.status, same.callers, refunds()]).toEqual(["completed", [], []]);

  for (const source of [first, same]) {
    const edited = await again(source, team(EDIT));
    expect([edited.error.code, edited.callers, refunds()]).toEqual(["needs_answer", ["p"], []]);
    expect([(await answer(edited.id, { approved: true })).status, refunds()]).toEqual(["completed", [40]]);
  }
});

test("a reused turn owes its step only while its source's park is open", async () => {
  const finish = { status: "awaiting_operator", summary: "Ready.", actions: ["Buy the domain"] };
  fake.respond = () => ({ toolCalls: [{ name: "finish", arguments: finish }] });
  const protocol = chain(["a"], { a: { mayPark: true } });
  const first = await api.run(protocol);
  const owing = await again(first, protocol);
  expect([owing.status, owing.callers, owing.parks.length, owing.parks[0] === first.parks[0]]).toEqual([
    "awaiting_operator",
    [],
    1,
    false,
  ]);

  await api.ok("POST", `/v1/parks/${first.parks[0]}/confirm`, { actions: [0] });
  const done = await again(first, protocol);
  expect([done.status, done.parks, (await again(done, protocol)).status]).toEqual([
    "completed",
    undefined,
    "completed",
  ]);
});

test("a form's answer is reused while its prompt is the same", async () => {
  const of = (prompt: string) => ({ nodes: { form: { type: "person", prompt, output: { n: "integer" } } } });
  const first = await answer((await api.run(of("How many?"))).id, { fields: { n: 3 } });
  expect((await again(first, of("How many?"))).fields).toEqual({ n: 3 });
  expect((await again(first, of("How few?"))).error.code).toBe("needs_answer");
});

test("a rerun of a thread's run sees the history that it saw, and adds nothing to the thread", async () => {
  fake.respond = echo;
  const of = (keys = {}) => ({ inputs: { message: "string" }, ...chain(["a"], { a: { history: true, ...keys } }) });
  const protocol = await api.publish(of());
  const send = async (more = {}) =>
    api.wait((await api.ok("POST", "/v1/runs", { protocol, thread: "talk", input: { message: "Hi" }, ...more })).id);
  const [, second] = [await send(), await send()];

  expect((await again(second, of())).callers).toEqual([]);
  expect((await again(second, of({ history: false }))).callers).toEqual(["a"]);
  await again(second, of(EDIT));
  expect(fake.calls[0].messages).toHaveLength(3);
  const third = await send({ reuse: { run: second.id } });
  expect([third.reused, third.thread.history]).toEqual([undefined, 2]);
});

test("the new run is whole once its source is deleted, a long tool result included", async () => {
  const long = "語".repeat(40_000);
  mcp.tools.balance = { run: () => long };
  fake.respond = ({ toolResults }) =>
    toolResults.length > 0 ? long : { toolCalls: [{ name: "balance", arguments: {} }] };
  const protocol = chain(["a", "b"], { a: { tools: ["pay/balance"] }, b: { tools: ["pay/balance"] } });
  const first = await api.run(protocol);
  const [before, second] = [await said(first.id), await again(first, protocol)];
  await api.ok("DELETE", `/v1/runs/${first.id}`);

  expect([second.callers, await stored(`run#${first.id}`, `runs/${first.id}`)]).toEqual([[], []]);
  expect(await said(second.id)).toEqual(before);
  expect((await api.get(`/v1/runs/${second.id}/nodes/a/steps/2/result`)).text).toBe(long);
  expect((await again(second, protocol)).callers).toEqual([]);
});

test("a source that is deleted midway leaves the rest to run afresh", async () => {
  const first = await api.run(chain(["a", "b", "c"]));
  const gate = latch();
  fake.calls.length = 0;
  fake.respond = ({ system }) => gate.opened.then(() => `${system} says so`);
  const second = rerun(first, chain(["a", "b", "c"], { b: EDIT }));
  await expect.poll(callers).toEqual(["b"]);
  await api.ok("DELETE", `/v1/runs/${first.id}`);
  gate.open();
  expect([await second, callers()]).toMatchObject([{ status: "completed", reused: { turns: 1 } }, ["b", "c"]]);
});

test("a request that can't reuse is refused, and says why", async () => {
  const protocol = await api.publish(chain(["writer"]));
  const { id } = await api.run(chain(["writer"]));
  fake.respond = () => ({ hang: true });
  const active = await api.start(chain(["writer"]));
  const refusals = [
    [{ reuse: {} }, 422, 'either a "run" or an "export"'],
    [{ reuse: { run: "run_0" } }, 404, "no run with the id"],
    [{ reuse: { run: `${id}~writer` } }, 409, "child run"],
    [{ reuse: { run: active } }, 409, "wait until it stops"],
    [{ reuse: { run: id, from: "writr" } }, 422, 'did you mean "writer"'],
    [{ reuse: { run: id, from: "writer", strict: true } }, 422, "strict calls nothing"],
    [{ reuse: { run: id, strict: true }, thread: "t" }, 422, "strict replay"],
    [{ reuse: { run: id }, document: {} }, 422, "needs reuse.strict"],
    [{ reuse: { export: `upl_${"0".repeat(32)}` } }, 422, "has not been uploaded"],
  ];
  for (const [body, status, words] of refusals) {
    const reply = await api.send("POST", "/v1/runs", { protocol, ...body });
    expect([reply.status, reply.body.detail]).toEqual([status, expect.stringContaining(words)]);
  }
  await api.cancel(active);
});
