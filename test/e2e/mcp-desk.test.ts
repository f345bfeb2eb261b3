import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, inject, test } from "vitest";
import { parse } from "yaml";
import { accept, connectMcp, VERSIONS } from "../support/mcp-client.ts";
import { useWorld } from "../support/world.ts";

// examples/support-desk through the official MCP client. In the AWS lane, `url` buffers every response.

const { api, deployment } = useWorld();
const example = (name: string) => parse(readFileSync(`examples/support-desk/${name}`, "utf8"));
const keyWith = async (...scopes: string[]) => (await api.ok("POST", "/v1/keys", { name: "desk", scopes })).key;
const TICKET = { ticket: "I was charged twice" };
const DONE = { status: "completed", output: expect.stringContaining("refund has been made"), scripted: true };

const pay = spawn(process.execPath, ["examples/support-desk/pay.mjs", "0"], { env: {} });
const listening = once(pay.stdout, "data");
afterAll(() => void pay.kill());

beforeAll(async () => {
  await api.ok("PUT", "/v1/connections/pay", { type: "mcp", baseUrl: /http\S+/.exec(String(await listening))[0] });
  await api.ok("PUT", "/v1/connections/dry", { type: "scripted", rules: example("rules.yaml") });
  await api.publish({ ...example("protocol.yaml"), model: "dry/any" });
});

/** As a model would: asks again for as long as the run is at work. */
async function patiently(call, name: string, given: object) {
  let result = await call(name, given);
  while (["pending", "running"].includes(result.status)) result = await call("_get_run", { runId: result.runId });
  return result;
}

test.each(VERSIONS)("%s: a model relays the question, and an operator approves elsewhere", async (version) => {
  const { call, errors } = await connectMcp(deployment(), version, { key: await keyWith("run") });
  const thread = `desk-${version}`;
  const asked = await patiently(call, "support-desk", { ...TICKET, thread });
  expect(asked).toMatchObject({ isError: false, requests: [{ question: "Which order was charged twice?" }] });

  const guarded = await patiently(call, "_answer", { requestId: asked.requests[0].id, text: "A-1001" });
  expect(guarded).toMatchObject({ status: "paused", requests: [{ kind: "approval", tool: "pay/refund" }] });

  const ending = patiently(call, "_get_run", { runId: asked.runId });
  await api.ok("POST", `/v1/requests/${guarded.requests[0].id}/answer`, { approved: true });
  expect(await ending).toMatchObject({ ...DONE, text: expect.stringContaining("Scripted:") });
  expect([(await api.get(`/v1/threads/${thread}`)).length, errors]).toEqual([1, []]);
});

test.each(VERSIONS)("%s: the client's user answers the question and approves the refund, in forms", async (version) => {
  const fill = ({ requestedSchema }) =>
    accept(requestedSchema.properties.text ? { text: "A-1001" } : { decision: "approve" });
  // Only a stream can carry a form of the 2025 protocols. In the AWS lane its answer reaches another process.
  const { url, streamUrl = url, apiKey } = deployment();
  const { call, forms, errors } = await connectMcp(
    { url: version === VERSIONS[0] ? streamUrl : url, apiKey },
    version,
    {
      key: await keyWith("run", "operator"),
      fill,
    },
  );
  expect(await patiently(call, "support-desk", TICKET)).toMatchObject(DONE);
  expect(forms.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^Scripted.*Which order was charged twice\?$/s),
    expect.stringMatching(/pay\/refund.*"order": "A-1001"/s),
  ]);
  expect(errors).toEqual([]);
});

test("2025-11-25: a cancellation finds its run from another request, and a call that outlasts its wait gives an id", async () => {
  const rules = [{ reply: "Late.", delayMs: 120_000 }];
  await api.ok("PUT", "/v1/connections/slow", { type: "scripted", rules });
  const name = await api.publish({ model: "slow/any", nodes: { a: { prompt: "Go." } } });
  const newest = async () => (await api.list(`/v1/runs?protocol=${name}`))[0]?.status;
  // In the AWS lane it is the API's deadline that ends the wait.
  const hasty = await connectMcp(deployment(), VERSIONS[0], { query: inject("assembly") ? "" : "?wait=0" });
  const { call } = await connectMcp(deployment(), VERSIONS[0]);

  const stop = new AbortController();
  const cancelled = call(name, {}, { signal: stop.signal }).catch(() => {});
  await expect.poll(newest).toMatch(/pending|running/);
  stop.abort();
  await cancelled;
  await expect.poll(newest).toBe("cancelled");

  const { runId, note } = await hasty.call(name);
  expect(note).toContain(`call _get_run with the runId ${runId}`);
  expect(await call("_cancel_run", { runId })).toMatchObject({ status: "cancelled", isError: false });
});
