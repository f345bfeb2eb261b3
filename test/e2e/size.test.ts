import { expect, test } from "vitest";
import { chain, numbered } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, deployment, callers } = useWorld();

const largestPayload = () => Math.max(...deployment().payloadBytes);

test("case 5: a 500 KB multi-byte reply reaches the next agent whole", async () => {
  // Under 400 K characters, so only a count of bytes sees that it can't go in an item.
  const reply = "語🙂é".repeat(57_000);
  expect(Buffer.byteLength(reply)).toBeGreaterThan(500 * 1024);
  fake.respond = () => reply;
  const run = await api.run(chain(["a", "b"]));

  expect(fake.calls[1].prompt === `Task for b.\n\n[a]\n<<<UPSTREAM_OUTPUT>>>\n${reply}\n<<</UPSTREAM_OUTPUT>>>`).toBe(
    true,
  );
  expect(run.output === reply).toBe(true);
  expect((await api.transcript(run.id))[1].parts[0].text === reply).toBe(true);
  for await (const item of deployment().platform.table.query({ partition: `run#${run.id}` })) {
    expect(Buffer.byteLength(JSON.stringify(item))).toBeLessThan(100_000);
  }
  expect(largestPayload()).toBeLessThan(8192);
});

test("case 6: a 280 KB prompt, and as large an input, stay out of the state machine", async () => {
  const [prompt, text] = ["p".repeat(280 * 1024), "i".repeat(280 * 1024)];
  const run = await api.run(
    { inputs: { text: { type: "string" } }, nodes: { a: { prompt: `${prompt}{{input.text}}` } } },
    { text },
  );

  expect(run.status).toBe("completed");
  expect(fake.calls[0].prompt === prompt + text).toBe(true);
  expect(largestPayload()).toBeLessThan(8192);
});

test("a chain of 200 agents finishes", { timeout: 600_000 }, async () => {
  const ids = numbered(200);
  const run = await api.run(chain(ids));

  expect(run).toMatchObject({ status: "completed", output: "n199 says so", usage: { modelCalls: 200 } });
  expect(callers()).toEqual(ids);
  expect(largestPayload()).toBeLessThan(8192);
});

test("a reply past 2 MB, or a prompt past 3 MB, fails its node and names the limit", async () => {
  fake.respond = () => "x".repeat(2 * 1024 * 1024 + 1);
  expect((await api.run(chain(["a"]))).error).toMatchObject({ code: "reply_too_large" });

  fake.respond = () => "x".repeat(1024 * 1024);
  const run = await api.run(chain(["a", "b"], { b: { prompt: "{{node:a}}".repeat(4) } }));
  expect(run.error).toMatchObject({ code: "prompt_too_large", node: "b", message: expect.stringContaining("3 MB") });
  expect((await api.resume(run.id)).error).toEqual(run.error);
});

test("a page of runs with large answers ends early, and the next page has the rest", async () => {
  fake.respond = () => "x".repeat(1_800_000);
  const protocol = await api.publish(chain(["a"]));
  for (const _ of [1, 2]) await api.wait((await api.ok("POST", "/v1/runs", { protocol })).id);

  expect((await api.get(`/v1/runs?protocol=${protocol}`)).items).toHaveLength(1);
  expect(await api.list(`/v1/runs?protocol=${protocol}`)).toHaveLength(2);
});
