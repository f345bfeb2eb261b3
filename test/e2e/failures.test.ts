import { expect, test } from "vitest";
import { statusesOf } from "../support/api.ts";
import { elapse, LIMIT_SECONDS, useWorldWithClock } from "../support/clock.ts";
import { chain } from "../support/protocols.ts";

const { api, fake, callers, deployment, stored } = useWorldWithClock();

test("case 7: throttling in the middle of a stream is retried, and the partial text is dropped", async () => {
  fake.respond = () => (fake.calls.length === 1 ? { text: "PARTIAL", failMidStream: "throttle" } : "Whole.");
  const run = await api.run(chain(["a"]));

  expect(run).toMatchObject({ status: "completed", output: "Whole.", usage: { modelCalls: 1 } });
  expect((await api.steps(run.id, "a")).map((step) => step.type)).toEqual(["model_fault", "model_call"]);
  expect((await stored(`run#${run.id}`, `runs/${run.id}`)).join()).not.toContain("PARTIAL");
});

test("a retry is never sooner than Retry-After", async () => {
  const arrivals: number[] = [];
  fake.respond = () => (arrivals.push(Date.now()) === 1 ? { error: { status: 429, retryAfter: 2 } } : "ok");
  await api.run(chain(["a"]));
  expect(arrivals[1] - arrivals[0]).toBeGreaterThanOrEqual(2000);
});

test("a run that is waiting to try again says why, and until when", async () => {
  // So long that the cancelled run's execution wakes during no later test.
  fake.respond = () => ({ error: { status: 429, retryAfter: 600, message: "Slow down" } });
  const id = await api.start(chain(["a"]));
  await expect
    .poll(async () => (await api.get(`/v1/runs/${id}`)).nodes.a.retry)
    .toEqual({ message: expect.stringContaining("Slow down"), at: expect.any(String) });
  expect((await api.cancel(id)).nodes.a.retry).toBeUndefined();
});

test("an outage fails the node after eight tries in all, and resume keeps the finished calls", async () => {
  fake.respond = ({ system }) => (system === "b" ? { error: { status: 503, retryAfter: 0, message: "Down" } } : "ok");
  const failed = await api.run(chain(["a", "b", "c"]));
  expect(failed.error).toMatchObject({
    code: "provider_unavailable",
    node: "b",
    message: expect.stringContaining("Down"),
  });
  expect(callers()).toEqual(["a", ...Array(8).fill("b")]);

  fake.calls.length = 0;
  fake.respond = () => "ok";
  expect(await api.resume(failed.id)).toMatchObject({ status: "completed", error: null, usage: { modelCalls: 3 } });
  expect(callers()).toEqual(["b", "c"]);
});

test("a Retry-After beyond the node's timeout fails it at once", async () => {
  fake.respond = () => ({ error: { status: 429, retryAfter: 86_400 } });
  const run = await api.run(chain(["a"]));
  expect(run.error.message).toContain("timeoutSeconds (1800)");
  expect(callers()).toEqual(["a"]);
});

test("any other refusal fails the node with the provider's words, and the rest are skipped", async () => {
  fake.respond = () => ({ error: { status: 400, message: "The context is too long" } });
  const run = await api.run(chain(["a", "b"]));

  expect(run.error).toMatchObject({
    code: "provider_refused",
    node: "a",
    message: expect.stringContaining("too long"),
  });
  expect(statusesOf(run)).toEqual({ a: "failed", b: "skipped" });
  expect(callers()).toEqual(["a"]);
});

test("a call that outlasts timeoutSeconds is aborted, and fails the node", async () => {
  fake.respond = () => ({ hang: true });
  const id = await api.start(chain(["a"], { a: { timeoutSeconds: LIMIT_SECONDS } }));
  await expect.poll(callers).toEqual(["a"]);
  await elapse(LIMIT_SECONDS * 1000);
  expect((await api.wait(id)).error).toMatchObject({ code: "timeout", node: "a" });
  await expect.poll(() => fake.calls[0].aborted).toBe(true);
});

test("a bad key pauses the run; once it is replaced, resume carries on where it stopped", async () => {
  await api.ok("PUT", "/v1/connections/locked", { ...fake.connection("openai"), apiKey: "sk-wrong-0123456789" });
  const paused = await api.run(chain(["a", "b"], { b: { model: "locked/model" } }));
  expect(paused).toMatchObject({ status: "paused", error: { code: "bad_credentials", node: "b" } });
  expect(statusesOf(paused)).toEqual({ a: "completed", b: "pending" });

  expect((await api.resume(paused.id)).status).toBe("paused");
  await api.ok("PUT", "/v1/connections/locked", fake.connection("openai"));
  expect((await api.resume(paused.id)).status).toBe("completed");
  expect(callers()).toEqual(["a", "b", "b", "b"]);
});

test("spent quota pauses the run with no retry, and a paused run can be cancelled", async () => {
  fake.respond = () => ({ error: { status: 429, code: "insufficient_quota" } });
  const run = await api.run(chain(["a"]));
  expect(run).toMatchObject({ status: "paused", error: { code: "quota_spent" } });
  expect(callers()).toEqual(["a"]);
  expect(await api.cancel(run.id)).toMatchObject({ status: "cancelled", error: null });
});

test("a connection that is deleted under a run pauses it, and refuses new runs", async () => {
  await api.ok("PUT", "/v1/connections/brief", fake.connection());
  fake.respond = async () => (await api.send("DELETE", "/v1/connections/brief")).text;
  const run = await api.run(chain(["a", "b"], { b: { model: "brief/model" } }));

  expect(run).toMatchObject({ status: "paused", error: { code: "connection_unusable", node: "b" } });
  const refused = await api.send("POST", "/v1/runs", { protocol: run.protocol });
  expect([refused.status, refused.body.errors[0].path]).toEqual([422, "nodes.b.model"]);
});

test("cancel aborts the call in flight, starts no other, and is final", async () => {
  fake.respond = ({ system }) => (system === "b" ? { hang: true } : "ok");
  const id = await api.start(chain(["a", "b", "c"]));
  await expect.poll(callers).toEqual(["a", "b"]);

  const run = await api.cancel(id);
  expect(run).toMatchObject({ status: "cancelled", cancelledBy: { type: "key", name: "admin" } });
  expect(statusesOf(run)).toEqual({ a: "completed", b: "cancelled", c: "skipped" });
  await expect.poll(() => fake.calls[1].aborted).toBe(true);
  await expect.poll(() => deployment().platform.workflows.status("chain", `${id}-1`)).toBe("ended");
  expect(callers()).toEqual(["a", "b"]);
  expect((await api.send("POST", `/v1/runs/${id}/resume`)).status).toBe(409);
});

test("cancelling a run that has ended changes nothing", async () => {
  const run = await api.run(chain(["a"]));
  expect(await api.cancel(run.id)).toEqual(run);
});

test("a resume that is repeated under its Idempotency-Key resumes once", async () => {
  fake.respond = () => ({ error: { status: 400 } });
  const { id } = await api.run(chain(["a"]));
  for (const _ of [1, 2]) {
    await api.ok("POST", `/v1/runs/${id}/resume`, undefined, { headers: { "idempotency-key": "again" } });
    await api.wait(id);
  }
  expect(callers()).toEqual(["a", "a"]);
});
