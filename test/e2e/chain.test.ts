import { expect, test } from "vitest";
import { statusesOf } from "../support/api.ts";
import { chain, withBlock } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, callers } = useWorld();

const fenced = (text: string) => `<<<UPSTREAM_OUTPUT>>>\n${text}\n<<</UPSTREAM_OUTPUT>>>`;

test("each agent of a chain gets the one before it, and the last one's answer is the run's", async () => {
  const run = await api.run(chain(["a", "b", "c"]));

  expect(run).toMatchObject({ status: "completed", output: "c says so", error: null, scripted: false, revision: 1 });
  expect(statusesOf(run)).toEqual({ a: "completed", b: "completed", c: "completed" });
  expect(fake.calls.map((call) => call.prompt)).toEqual([
    "Task for a.",
    `Task for b.\n\n[a]\n${fenced("a says so")}`,
    `Task for c.\n\n[b]\n${fenced("b says so")}`,
  ]);
  expect(run.usage).toMatchObject({ modelCalls: 3, inputTokens: 30, outputTokens: 15, costUsd: 0.00006 });
});

test("the transcript runs from the user, along the chain and back, in pages too", async () => {
  const run = await api.run(chain(["a", "b"]));
  const messages = await api.list(`/v1/runs/${run.id}/transcript?limit=1`);

  expect(messages.map(({ sequence, from, to, parts }) => [sequence, from, to, parts])).toEqual([
    [1, "user", "a", [{ text: "Task for a." }]],
    [2, "a", "b", [{ text: "a says so" }]],
    [3, "b", "user", [{ text: "b says so" }]],
  ]);
  expect(new Set(messages.map((message) => message.messageId)).size).toBe(3);
});

test("a run that is going shows which node is working, what it was sent, and the messages so far", async () => {
  fake.respond = (call) => (call.system === "b" ? { hang: true } : "done");
  const id = await api.start(chain(["a", "b", "c"]));
  await expect.poll(callers).toEqual(["a", "b"]);

  const run = await api.get(`/v1/runs/${id}?wait=0.1`);
  expect(run).toMatchObject({ status: "running", output: null, usage: { modelCalls: 1 } });
  expect(statusesOf(run)).toEqual({ a: "completed", b: "running", c: "pending" });
  expect(await api.node(id, "b")).toMatchObject({ status: "running", prompt: fake.calls[1].prompt, output: null });
  expect(await api.transcript(id)).toHaveLength(2);
  await api.cancel(id);
});

test("a pipeline is walked in dependency order, ties by declaration, and a join gets its senders in edge order", async () => {
  const run = await api.run({
    ...chain(["join", "right", "left", "root"]),
    strategy: "pipeline",
    edges: [
      ["root", "left", "join"],
      ["root", "right", "join"],
    ],
  });

  expect(callers()).toEqual(["root", "right", "left", "join"]);
  expect(fake.calls[3].prompt).toBe(
    `Task for join.\n\n[left]\n${fenced("left says so")}\n\n[right]\n${fenced("right says so")}`,
  );
  expect(run.output).toBe("join says so");
  expect((await api.transcript(run.id)).map(({ from, to }) => `${from}>${to}`)).toEqual([
    "user>root",
    "root>left",
    "root>right",
    "right>join",
    "left>join",
    "join>user",
  ]);
});

test("fields are read from the reply with no second call, reach later prompts, and make the run's fields", async () => {
  fake.respond = (call) => (call.system === "a" ? withBlock("Counted.", { rows: 0, note: null }) : "ok");
  const run = await api.run({
    ...chain(["a", "b", "c"], {
      a: { output: { rows: "integer", note: "string" } },
      c: { prompt: "{{node:a.rows}} rows{{node:a.note}}" },
    }),
    outputs: { count: "a.rows" },
  });

  expect(callers()).toEqual(["a", "b", "c"]);
  expect(run.fields).toEqual({ count: 0 });
  expect(await api.node(run.id, "a")).toMatchObject({
    output: "Counted.",
    fields: { rows: 0, note: null },
    caveats: [],
  });
  expect(fake.calls[2].prompt).toMatch(/^0 rows\n/);
  expect((await api.node(run.id, "c")).unresolved).toEqual(["{{node:a.note}}"]);
});

test("a reply without its block gets one extraction call, and a caveat", async () => {
  fake.respond = () => (fake.calls.length === 1 ? "There are 7 rows." : '{"rows": 7}');
  const run = await api.run(chain(["a"], { a: { output: { rows: "integer" } } }));

  expect(run).toMatchObject({ output: "There are 7 rows.", fields: { rows: 7 }, usage: { modelCalls: 2 } });
  expect((await api.node(run.id, "a")).caveats).toEqual([expect.stringContaining("second call extracted")]);
  expect((await api.steps(run.id, "a")).map((step) => step.role)).toEqual(["agent", "extraction"]);
});

test.each([
  ["gives nothing", "Sorry."],
  ["is refused", { error: { status: 400, message: "No." } }],
])("when extraction %s, the node completes without fields", async (_, extraction) => {
  fake.respond = () => (fake.calls.length === 1 ? "Prose." : extraction);
  const run = await api.run(chain(["a"], { a: { output: { rows: "integer" } } }));

  expect(run).toMatchObject({ status: "completed", output: "Prose." });
  expect(await api.node(run.id, "a")).toMatchObject({ fields: {}, caveats: [expect.stringContaining("could not")] });
});

test("a required field that never comes fails the node, and resuming asks the agent again", async () => {
  const run = await api.run(chain(["a", "b"], { a: { output: { rows: { type: "integer", required: true } } } }));
  expect(run.error).toMatchObject({ code: "fields_missing", node: "a", message: expect.stringContaining("rows") });
  expect(statusesOf(run)).toEqual({ a: "failed", b: "skipped" });

  fake.respond = () => withBlock("Now.", { rows: 1 });
  expect((await api.resume(run.id)).status).toBe("completed");
  expect(fake.calls[2].prompt).toBe(fake.calls[0].prompt);
});

test("an answer cut off by the token limit is marked so", async () => {
  fake.respond = () => ({ text: "It was the best of", finishReason: "length" });
  const run = await api.run(chain(["a"]));
  expect((await api.node(run.id, "a")).caveats).toEqual([expect.stringContaining("cut off")]);
});

test("case 19: a run sends the previewed bytes", async () => {
  const input = { topic: "é {{input.topic}} $& \r\n" };
  const name = await api.publish({
    inputs: { topic: { type: "string" } },
    ...chain(["a", "b"], {
      a: { label: "First", prompt: "On {{ input.topic | fenced }}", output: { n: "integer" } },
      b: { system: "About {{input.topic}}", prompt: "Use {{node:a.n}}." },
    }),
  });
  const preview = (node: string) => api.ok("POST", `/v1/protocols/${name}/preview`, { node, input });
  const [first, second] = [await preview("a"), await preview("b")];
  expect(fake.calls).toEqual([]);

  fake.respond = () => withBlock("Hello", { n: 3 });
  const run = await api.wait((await api.ok("POST", "/v1/runs", { protocol: name, input })).id);

  const filled = second.prompt.replace('<output of "First">', "Hello").replaceAll('<n of "First">', "3");
  const sent = [
    { system: first.system, prompt: first.prompt },
    { system: second.system, prompt: filled },
  ];
  expect(fake.calls).toMatchObject(sent);
  expect([await api.node(run.id, "a"), await api.node(run.id, "b")]).toMatchObject(sent);
});

test("no `system` means no system message, and settings reach the provider", async () => {
  await api.run({ settings: { temperature: 0.2, maxTokens: 77 }, nodes: { a: { prompt: "Hi" } } });
  expect(fake.calls[0].body).toMatchObject({ messages: [{ role: "user", content: "Hi" }], temperature: 0.2 });
  expect(fake.calls[0].maxTokens).toBe(77);
});

test("an unknown price makes the cost null, not zero", async () => {
  const run = await api.run(chain(["a", "b"], { b: { model: "fake/unpriced" } }));
  expect([run.nodes.a.usage.costUsd, run.nodes.b.usage.costUsd, run.usage.costUsd]).toEqual([0.00002, null, null]);
});

test("what a scripted connection answers is labelled as scripted", async () => {
  await api.ok("PUT", "/v1/connections/dry", { type: "scripted", rules: [{ reply: "Canned." }] });
  const run = await api.run({ ...chain(["a"]), model: "dry/any" });

  expect(run).toMatchObject({ output: "Canned.", scripted: true });
  expect([(await api.node(run.id, "a")).scripted, (await api.steps(run.id, "a"))[0].scripted]).toEqual([true, true]);
});

test("ids that objects have by inheritance are ordinary ids", async () => {
  const run = await api.run(chain(["constructor", "toString"]));
  expect(statusesOf(run)).toEqual({ constructor: "completed", toString: "completed" });
  expect((await api.send("GET", `/v1/runs/${run.id}/nodes/valueOf`)).status).toBe(404);
});
