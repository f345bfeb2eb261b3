import assert from "node:assert/strict";
import { stringify } from "yaml";
import type { Api } from "../../support/api.ts";
import { putBacklog, stories } from "../../support/backlogs.ts";
import { addDataset } from "../../support/datasets.ts";
import { chain, numbered } from "../../support/protocols.ts";
import { sweepsOf } from "../../support/sweeps.ts";
import { call, type Model } from "./model.ts";

type Bench = { api: Api; model: Model; measure<T>(label: string, work: () => Promise<T>): Promise<T> };

/** Each input has a server of its own. */
export type Input = { steps(bench: Bench): Promise<void> };

const IDS = numbered(200);
const YAML = { headers: { "content-type": "application/yaml" } };

const times = <T>(count: number, make: (index: number) => T): T[] => Array.from({ length: count }, (_, n) => make(n));
const named = (names: string[], value: unknown) => Object.fromEntries(names.map((name) => [name, value]));
const eachNode = (keys: object) => chain(IDS, named(IDS, keys) as Record<string, object>);
const promptsOf = (id: string, count = 10) => ({ bind: [`nodes.${id}.prompt`], levels: numbered(count, "Say ") });
const THOUSAND_CELLS = { x: promptsOf("n0"), y: promptsOf("n1"), z: promptsOf("n2") };

/** Protocols of 200 nodes, each near the 2 MB of a request in a way of its own. */
const LARGE = {
  text: eachNode({ prompt: "Some words. ".repeat(800) }),
  fields: eachNode({ output: named(numbered(100, "f"), { type: "string", required: true }) }),
  edges: {
    strategy: "pipeline",
    nodes: chain(IDS).nodes,
    edges: [
      IDS,
      ...times(1999, (n) => IDS.filter((_, place) => place % ((n % 100) + 1) === Math.floor(n / 100) || place === 199)),
    ].map((ids) => (ids.length > 1 ? ids : IDS)),
  },
};

async function refused(reply: ReturnType<Api["send"]>): Promise<void> {
  assert.equal((await reply).status, 422);
}

async function completed(run: Promise<{ id: string; status: string }>): Promise<string> {
  const ended = await run;
  assert.equal(ended.status, "completed", JSON.stringify(ended).slice(0, 1000));
  return ended.id;
}

async function experiment({ api, measure }: Bench): Promise<void> {
  const name = await api.publish(chain(IDS));
  const put = (factors: object) => api.send("PUT", `/v1/experiments/${name}`, { protocol: name, factors });
  await measure("Put an experiment of 1,000 cells and 200 nodes", () =>
    sweepsOf(api).put(name, { factors: THOUSAND_CELLS }),
  );
  await measure("  read it, and sweep one run", async () => {
    await sweepsOf(api).design(name);
    await sweepsOf(api).sweep(name, { maxRuns: 1 });
  });
  const misspelt = { ...THOUSAND_CELLS, z: { ...promptsOf("n2"), bind: ["nodes.n2.promt"] } };
  await measure("  with a fault in every cell", () => refused(put(misspelt)));
}

async function largeExperiments({ api, measure }: Bench): Promise<void> {
  const sweeps = sweepsOf(api);
  for (const [kind, protocol] of Object.entries(LARGE)) {
    const name = await api.publish(protocol);
    await measure(`Put 1,000 cells of a protocol full of ${kind}`, () => sweeps.put(name, { factors: THOUSAND_CELLS }));
  }
  const name = await api.publish(chain(IDS));
  const bind = IDS.flatMap((id) => [`nodes.${id}.prompt`, `nodes.${id}.system`]);
  const factors = { words: { bind, levels: numbered(1000, "Say ") } };
  await measure("Put 1,000 levels that each set 400 paths", () => sweeps.put(name, { factors }));
}

async function protocols({ api, measure }: Bench): Promise<void> {
  const path = "/v1/protocols/large";
  for (const [kind, protocol] of Object.entries(LARGE)) {
    const document = { name: "large", model: "fake/model", ...protocol };
    await measure(`Publish 200 nodes full of ${kind}`, () => api.publish(document));
    await measure("  preview its last node", () =>
      api.ok("POST", `${path}/preview`, { node: "n199", revision: Object.keys(LARGE).indexOf(kind) + 1 }),
    );
    await measure("  put it as a draft", () => api.ok("PUT", path, document));
    await measure("  check it with a misspelt key", () => api.ok("POST", `${path}/check`, { ...document, modle: 1 }));
  }
  const fields = eachNode({ output: named(numbered(100, "f"), { type: "string", required: true }) });
  const yaml = stringify({ name: "large", model: "fake/model", ...fields }, { aliasDuplicateObjects: false });
  await measure("Put a draft of 60,000 keys in YAML", () => api.ok("PUT", path, yaml, YAML));
  const flat = stringify(named(numbered(70_000, "key"), 1));
  await measure("Refuse 70,000 unknown keys in YAML", () => refused(api.send("PUT", path, flat, YAML)));
}

function manyCalls(count: number): Input["steps"] {
  return async ({ api, model, measure }) => {
    model.replies.push(times(count, (n) => call(n, "look", "{}")));
    const id = await measure(`A reply with ${count.toLocaleString("en")} tool calls`, () =>
      completed(api.run(chain(["a"], { a: { mayPark: true } }))),
    );
    await measure("  read its steps and transcript", () => Promise.all([api.steps(id, "a"), api.transcript(id)]));
  };
}

async function longReplies({ api, model, measure }: Bench): Promise<void> {
  const parking = chain(["a"], { a: { mayPark: true, maxIterations: 100 } });
  model.replies.push(times(100_000, () => ({ content: "Twenty letters long." })));
  const id = await measure("A reply of 2 MB in 100,000 pieces", () => completed(api.run(parking)));
  await measure("  read its steps and transcript", () => Promise.all([api.steps(id, "a"), api.transcript(id)]));

  const piece = (text: string) => ({ tool_calls: [{ index: 0, function: { arguments: text } }] });
  model.replies.push([call(0, "look", '{"text":"'), ...times(20_000, () => piece("word ".repeat(10))), piece('"}')]);
  await measure("A tool call of 1 MB in 20,000 pieces", () => completed(api.run(parking)));

  model.replies.push(...times(100, () => times(64, (n) => call(n, "look", "{}"))));
  const long = await measure("A turn of 100 replies with 64 calls each", () => completed(api.run(parking)));
  await measure("  read its steps and transcript", () => Promise.all([api.steps(long, "a"), api.transcript(long)]));
}

async function teams({ api, measure }: Bench): Promise<void> {
  const id = await measure("Run a chain of 200 nodes full of text", () => completed(api.run(LARGE.text)));
  await measure("  read its transcript", () => api.transcript(id));
}

async function patterns({ api, model, measure }: Bench): Promise<void> {
  const verify = times(3, () => ({ matches: { path: "a.txt", pattern: "^(a+)+$" } }));
  const backlog = await putBacklog(api, { stories: stories("s"), verify, limits: { maxAttempts: 1 } });
  model.replies.push([
    call(0, "write_file", JSON.stringify({ path: "a.txt", content: `${"a".repeat(60)}!` })),
    call(1, "finish", JSON.stringify({ status: "done", summary: "Done." })),
  ]);
  await measure("Three `matches` patterns that never end", () => backlog.run());
  assert.match(JSON.stringify(await backlog.journal("s")), /was stopped/);
}

async function cases({ api, measure }: Bench): Promise<void> {
  const columns = numbered(10, "c");
  const rows = times(100_000, (n) => columns.map((_, column) => `v${n + column}`).join());
  await addDataset(api, "cases", [columns.join(), ...rows].join("\n"));
  const { define, start } = sweepsOf(api);
  const name = await measure("Put an experiment of 100,000 cases of 10 columns", () =>
    define({ ...chain(["a"]), inputs: named(columns, "string") }, { cases: { dataset: "cases" } }),
  );
  await measure("  start a pilot", () => start(name, { maxRuns: 1 }));
}

export const INPUTS: Record<string, Input> = {
  experiment: { steps: experiment },
  "large-experiments": { steps: largeExperiments },
  cases: { steps: cases },
  protocols: { steps: protocols },
  calls: { steps: manyCalls(5000) },
  replies: { steps: longReplies },
  teams: { steps: teams },
  patterns: { steps: patterns },
};
