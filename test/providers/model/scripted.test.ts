import { expect, test } from "vitest";
import type { ScriptedRule } from "../../../lib/providers/model/connection.ts";
import { call, replyTo, SEARCH, toolHistory } from "./calls.ts";

const scripted = (...rules: ScriptedRule[]) => ({ type: "scripted" as const, rules });
const SEARCHES = { toolCalls: [{ name: "search", arguments: { query: "Peru" } }] };

test.each<[ScriptedRule["when"], string]>([
  [undefined, "first"],
  [{ model: "test-model", system: "brief", prompt: ["capital", "Peru"], toolResult: "Lima" }, "first"],
  [{ model: "test" }, "second"],
  [{ system: "Peru" }, "second"],
  [{ prompt: ["capital", "Chile"] }, "second"],
  [{ toolResult: "Cusco" }, "second"],
])("with a first rule for %j, the %s rule answers", async (when, text) => {
  const connection = scripted({ when, reply: "first" }, { reply: "second" });

  expect(await call(connection, { system: "Be brief.", messages: toolHistory() })).toMatchObject({ text });
});

test("a rule calls its tool once, and only when tools are on offer", async () => {
  const connection = scripted(SEARCHES, { reply: "done" });

  expect(await call(connection, { tools: [SEARCH] })).toMatchObject({
    toolCalls: [{ name: "search", arguments: '{"query":"Peru"}' }],
    finishReason: "tool_calls",
  });
  expect(await call(connection, { tools: [SEARCH], messages: toolHistory() })).toMatchObject({ text: "done" });
  expect(await call(connection, { tools: [SEARCH], toolChoice: "none" })).toMatchObject({ text: "done" });
  expect(await call(connection)).toMatchObject({ text: "done" });
});

test("a rule can answer the latest tool result with another call, under a new id", async () => {
  const connection = scripted({ when: { toolResult: "Lima" }, ...SEARCHES }, { reply: "done" });
  const twoRounds = [...toolHistory(), ...toolHistory({ result: "Cusco" }).slice(1)];

  const { toolCalls } = await replyTo(connection, { tools: [SEARCH], messages: toolHistory() });

  expect(toolCalls).toMatchObject([{ id: "call_3_0" }]);
  expect(await call(connection, { tools: [SEARCH], messages: twoRounds })).toMatchObject({ text: "done" });
});

test("the same request gets the same reply", async () => {
  const connection = scripted(SEARCHES);

  expect(await replyTo(connection, { tools: [SEARCH] })).toEqual(await replyTo(connection, { tools: [SEARCH] }));
});

test("a request that no rule matches is refused, quoting its prompt", async () => {
  expect(await call(scripted({ when: { prompt: "Chile" }, reply: "Santiago" }))).toEqual({
    type: "refused",
    code: "provider_refused",
    message: expect.stringContaining('No scripted rule matches the prompt "What is the capital of Peru?"'),
  });
});

test("tokens are estimated from length, and are free unless priced", async () => {
  const connection = scripted({ reply: "It is Lima." });
  const prices = { "test-model": { inputPerMTok: 1e6, outputPerMTok: 2e6 } };

  expect((await replyTo(connection)).usage).toMatchObject({ inputTokens: 7, outputTokens: 3, costUsd: 0 });
  expect((await replyTo({ ...connection, prices })).usage.costUsd).toBe(13);
});

test("an abort ends a rule's delay", async () => {
  const stop = new AbortController();

  const outcome = call(scripted({ reply: "late", delayMs: 900_000 }), {}, stop);
  stop.abort();

  expect(await outcome).toEqual({ type: "aborted" });
});
