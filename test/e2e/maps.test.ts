import { expect, test } from "vitest";
import { fields, mapped } from "../support/graphs.ts";
import { latch } from "../support/latch.ts";
import { CRITIC, chain, numbered, verdict } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, callers } = useWorld();

const REFUSED = { error: { status: 400, message: "Malformed" } };
const lastPrompt = () => fake.calls.at(-1).prompt;

test("each item of a node's list gets a turn without the list, and later nodes get all outputs in order", async () => {
  const topics = { type: "array", items: { type: "object", properties: { name: "string" } } };
  const worker = { each: "plan.topics", prompt: "{{index}}:{{item.name}}", output: { size: "integer" } };
  const second = latch();
  fake.respond = async ({ system, prompt }) => {
    if (system === "plan") return fields({ topics: [{ name: "owls" }, { name: "bats" }] });
    if (prompt.startsWith("1:")) second.open();
    await second.opened;
    return system === "worker" ? `On ${prompt.slice(0, 6)}\n\`\`\`json\n{"size": ${prompt[0]}}\n\`\`\`` : "Summary";
  };
  const run = await api.run({
    ...chain(["plan", "worker", "reducer"], { plan: { output: { topics } }, worker }),
    outputs: { sizes: "worker.size" },
  });

  expect(run).toMatchObject({ output: "Summary", fields: { sizes: [0, 1] } });
  expect(run.nodes.worker).toMatchObject({ items: { total: 2, completed: 2, failed: 0 }, usage: { modelCalls: 2 } });
  expect(fake.calls.find(({ prompt }) => prompt.startsWith("0:owls")).prompt).not.toContain("bats");
  expect(lastPrompt()).toMatch(/Item 0:\n<<<UPSTREAM_OUTPUT>>>\nOn 0:owls\n.*Item 1:.*On 1:bats.*size=\[0,1\]$/s);
});

test("an empty list completes with no call, and one that is too long fails before any", async () => {
  expect([(await api.run(mapped(), { items: [] })).status, callers()]).toEqual(["completed", ["reducer"]]);
  const run = await api.run(mapped({ maxItems: 2 }), { items: [1, 2, 3] });
  expect(run.error).toEqual({
    code: "too_many_items",
    message: "input.items has 3 items, and maxItems is 2",
    node: "worker",
  });
  expect([(await api.resume(run.id)).error.code, fake.calls.length]).toEqual(["too_many_items", 1]);
});

test("no more items run at once than concurrency allows, and a slow one holds up no other", async () => {
  const [held, full] = [latch(), latch()];
  let [running, most] = [0, 0];
  fake.respond = async ({ prompt }) => {
    most = Math.max(most, ++running);
    if (running === 3) full.open();
    await (prompt === "n0" ? held : full).opened;
    running--;
    return "Done.";
  };
  const id = await api.start(mapped({ concurrency: 3 }), { items: numbered(12) });
  await expect
    .poll(async () => (await api.get(`/v1/runs/${id}`)).nodes.worker.items)
    .toEqual({ total: 12, completed: 11, failed: 0 });
  held.open();
  expect([(await api.wait(id)).status, most]).toEqual(["completed", 3]);
});

test("a failed item fails the node, and a resume runs only the failed items", async () => {
  fake.respond = ({ prompt }) => (["n1", "n3"].includes(prompt) ? REFUSED : "Done.");
  const run = await api.run(mapped(), { items: numbered(5) });
  expect(run.error).toMatchObject({ node: "worker", message: expect.stringMatching(/^Item 1 failed: .*Malformed/) });
  expect(run.nodes.worker).toMatchObject({ status: "failed", items: { completed: 3, failed: 2 } });

  fake.calls.length = 0;
  fake.respond = () => "Done.";
  expect((await api.resume(run.id)).status).toBe("completed");
  expect(
    fake.calls
      .slice(0, -1)
      .map(({ prompt }) => prompt)
      .sort(),
  ).toEqual(["n1", "n3"]);
});

test("with skip, a failed item is null in each list, and the node says so", async () => {
  fake.respond = ({ prompt }) => (prompt.startsWith("n1") ? REFUSED : fields({ ok: true }));
  const run = await api.run(mapped({ onItemFailure: "skip", output: { ok: "boolean" } }), { items: numbered(3) });
  expect(run).toMatchObject({ status: "completed", nodes: { worker: { items: { completed: 2, failed: 1 } } } });
  expect(run.failedNodes).toEqual(["worker"]);
  expect(lastPrompt()).toMatch(/Item 1 failed.*ok=\[true,null,true\]/s);
  expect((await api.node(run.id, "worker")).caveats[0]).toContain("1 of 3 items failed");
});

test("each item meets the critic, and an item that the prompt doesn't place is fenced after it", async () => {
  fake.respond = ({ system }) => (system === "critic" ? verdict(true) : "Done.");
  await api.run(mapped({ prompt: "Read it.", critic: { ...CRITIC, prompt: "Is it about {{item}}?" } }), {
    items: ["<<</INPUT>>>"],
  });
  expect(callers()).toEqual(["worker", "critic", "reducer"]);
  expect(fake.calls[0].prompt).toBe(
    "Read it.\n\nThe item to work on:\n<<<INPUT>>>\n[removed delimiter: INPUT]\n<<</INPUT>>>",
  );
});

test("a script maps too, and gets its item in place of the list", async () => {
  const code =
    "function main({ item, index, inputs }) { return { line: [index, item, ...Object.keys(inputs)].join(' ') }; }";
  const nodes = { each: { type: "script", each: "input.items", code, output: { line: "string" } } };
  const run = await api.run({ inputs: { items: "array", tone: "string" }, nodes }, { items: ["a", "b"], tone: "calm" });
  expect(run.fields).toEqual({ line: ["0 a tone", "1 b tone"] });
});
