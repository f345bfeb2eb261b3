import { expect, test } from "vitest";
import { fields, looped, mapped } from "../support/graphs.ts";
import { asking, CRITIC, chain, peers, supervised, verdict } from "../support/protocols.ts";
import { GUARDED, refundOnce, useRefunds } from "../support/requests.ts";
import { digest, reuseOf } from "../support/reuse.ts";
import { addWebhook } from "../support/webhook-receiver.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, deployment } = useWorld();
const { mcp, answer } = await useRefunds(api);
const { rerun, said, exported, uploaded, replay } = reuseOf(api);

const EDIT = { prompt: "Mended." };
const ITEMS = { items: ["x", "y", "z"] };

function respond(call) {
  if (call.system === "critic") return verdict(true);
  if (call.system === "broken") return { error: { status: 400 } };
  if (call.system === "tester") return fields({ passed: false });
  return call.system === "lead" && call.messages.length === 1 ? asking(["p", "Well?"]) : digest(call);
}

const audited = (passed: boolean, z = {}) => ({
  ...chain(["tester", "audit", "z"], {
    tester: { output: { passed: "boolean" } },
    audit: { when: { "tester.passed": passed } },
    z,
  }),
  strategy: "pipeline",
  edges: [
    ["tester", "audit"],
    ["tester", "z"],
  ],
});

async function recorded(protocol: object, input?: object) {
  fake.respond = respond;
  const { id } = await api.run(protocol, input);
  fake.calls.length = 0;
  return { id, text: await exported(id) };
}

test.each([
  ["a chain with a critic", chain(["a", "b"], { a: { critic: CRITIC } })],
  ["a run that failed", chain(["a", "broken", "c"])],
  ["a supervisor with a worker that failed", supervised(["x", "broken"], {}, "judge")],
  ["peers", peers(["lead", "p"])],
  ["a peer that failed", peers(["lead", "p"], { p: { system: "broken" } })],
  ["a loop", looped({ onExhausted: "accept" })],
  ["a map", mapped(), ITEMS],
  ["a loop that ran out", looped()],
  ["a run with no answer", { ...audited(true, { when: { "tester.passed": true } }), outputs: { ok: "tester.passed" } }],
  [
    "a failure beside a wait",
    {
      strategy: "pipeline",
      pipeline: { maxConcurrency: 2 },
      nodes: { form: { type: "person", prompt: "?" }, ...chain(["broken", "z"]).nodes },
      edges: [
        ["form", "z"],
        ["broken", "z"],
      ],
    },
  ],
])("%s replays from its export, and from the replay's, with no call", async (_, protocol, input = undefined) => {
  const { id, text } = await recorded(protocol, input);
  const before = await said(id);
  await api.ok("DELETE", `/v1/runs/${id}`);
  const replayed = await replay(text, protocol);

  expect(replayed).toMatchObject({
    revision: 0,
    resumable: false,
    usage: { modelCalls: 0 },
    reuse: { run: id, exported: true, strict: true },
  });
  expect(await said(replayed.id)).toEqual(before);
  expect(await said((await replay(await exported(replayed.id), protocol)).id)).toEqual(before);
  expect(fake.calls).toEqual([]);
});

test("a replay needs neither the connections nor the child protocols, and asks nobody", async () => {
  await api.ok("PUT", "/v1/connections/gone", fake.connection());
  const child = await api.publish({ model: "gone/model", ...chain(["a"], { a: GUARDED }) });
  const protocol = { model: "gone/model", nodes: { sub: { type: "protocol", protocol: child } } };
  fake.respond = refundOnce;
  const { id, output } = await answer((await api.run(protocol)).id, { approved: true });
  const text = await exported(id);
  expect(text).not.toContain(fake.connection().apiKey);
  await Promise.all([`/v1/protocols/${child}`, "/v1/connections/gone"].map((path) => api.ok("DELETE", path)));

  expect([await replay(text, protocol), mcp.calls.length]).toMatchObject([{ status: "completed", output }, 1]);
  expect((await api.send("GET", "/v1/protocols/replayed")).status).toBe(404);
});

test("a replay opens no park and sends no event", async () => {
  const finish = { status: "awaiting_operator", summary: "Ready.", actions: ["Sign"] };
  fake.respond = () => ({ toolCalls: [{ name: "finish", arguments: finish }] });
  const protocol = chain(["a"], { a: { mayPark: true } });
  const text = await exported((await api.run(protocol)).id);
  const hook = await addWebhook(api);
  const { id, status, parks } = await replay(text, protocol);
  const later = await api.run(protocol);
  await expect.poll(() => hook.events.filter(({ data }) => data.runId === later.id)).toHaveLength(2);
  const mentions = [...hook.events.map(({ data }) => data), ...(await api.list("/v1/parks"))].filter(
    ({ runId }) => runId === id,
  );
  expect([status, parks, mentions]).toEqual(["completed", undefined, []]);
});

const two = (b = {}) => chain(["a", "b"], { b: { prompt: "One.\nTwo.", ...b } });

test.each([
  ["a prompt", two(), two({ prompt: "One.\nToo." }), "b differs in its prompt, at line 2:\n  was: Two.\n  now: Too."],
  ["a setting", two(), two({ settings: { seed: 1 } }), 'b differs in its settings:\n  was: {}\n  now: {"seed":1}'],
  [
    "an unknown model",
    two(),
    two({ model: "new/model" }),
    "b differs in its model:\n  was: fake/model\n  now: new/model",
  ],
  ["a new node", two(), { nodes: { ...two().nodes, c: {} }, edges: [["a", "b", "c"]] }, "c did not run in run_"],
  ["a removed node", two(), chain(["a"]), "b ran in run_"],
  ["a condition that now fails", audited(false), audited(true), "audit ran in run_"],
  ["a condition that now holds", audited(true), audited(false), "audit was skipped in run_"],
  [
    "how a loop ends",
    looped({ onExhausted: "accept" }),
    looped(),
    "ending:\n  was: completed\n  now: failed, loop_exhausted",
  ],
  ["a worker", supervised(["x", "y"]), supervised(["x", "y"], { y: EDIT }), "y differs in its prompt"],
  ["a peer", peers(["lead", "p"]), peers(["lead", "p"], { p: EDIT }), "p:ask-001 differs in its prompt"],
  [
    "a peer's limit",
    peers(["lead", "p"]),
    { ...peers(["lead", "p"]), limits: { peerCalls: 0 } },
    "lead differs in its answer from p",
  ],
  [
    "items that may fail",
    mapped(),
    mapped({ prompt: "{{item}}!", onItemFailure: "skip" }),
    "worker:item-0000 differs",
    ITEMS,
  ],
  [
    "the outputs",
    looped({ onExhausted: "accept" }),
    { ...looped({ onExhausted: "accept" }), outputs: { ok: "tester.passed" } },
    "The run differs in its fields",
  ],
])(
  "after an edit to %s, a strict run names the first difference and can't be resumed",
  async (_, before, after, words, input = undefined) => {
    const { id, text } = await recorded(before, input);
    const run = await replay(text, after);
    expect(run).toMatchObject({
      status: "failed",
      error: { code: "replay_differs", message: expect.stringContaining(words) },
    });
    expect((await api.send("POST", `/v1/runs/${run.id}/resume`)).body.detail).toContain("strict replay");
    if (!words.includes("new/model")) expect((await rerun({ id }, after, { strict: true })).error).toEqual(run.error);
    expect(fake.calls).toEqual([]);
  },
);

test("an upload serves one run, though the request is sent twice at once and then again", async () => {
  const { text } = await recorded(two());
  const body = { protocol: await api.publish(two()), reuse: { export: await uploaded(text) } };
  const send = () => api.ok("POST", "/v1/runs", body, { headers: { "idempotency-key": body.reuse.export } });
  const runs = [...(await Promise.all([send(), send()])), await send()];
  expect([new Set(runs.map(({ id }) => id)).size, (await api.wait(runs[0].id)).reused.turns]).toEqual([1, 2]);
  expect([(await api.send("POST", "/v1/runs", body)).status, (await deployment().objects("uploads")).size]).toEqual([
    422, 0,
  ]);
});

test("a file that is no whole export is refused, as is one that points at a stored object", async () => {
  const { text } = await recorded(mapped(), ITEMS);
  const protocol = await api.publish(mapped());
  const changed = (edit) => {
    const file = JSON.parse(text);
    edit(file);
    return JSON.stringify(file);
  };
  const listed = (file) => file.turns.find(({ turn }) => turn === "worker").entries[0];
  const files = [
    [text.slice(0, 200), "cut short"],
    ["{}", "not an export"],
    [changed((file) => Object.assign(file, { format: "consort-run/2" })), "newer Consort"],
    [changed((file) => Object.assign(file.spec.protocol, { model: undefined })), "is damaged: nodes.worker.model"],
    [changed((file) => Object.assign(listed(file), { list: { blob: "runs/other/a.json" } })), "no stored object"],
  ];
  for (const [file, words] of files) {
    const reply = await api.send("POST", "/v1/runs", { protocol, reuse: { export: await uploaded(file) } });
    expect([reply.status, reply.body.detail]).toEqual([422, expect.stringContaining(words)]);
  }
  expect((await deployment().objects("uploads")).size).toBe(0);
  expect((await api.send("POST", "/v1/run-exports", { bytes: 31 * 1024 * 1024 })).body.detail).toContain("30 MB");
});
