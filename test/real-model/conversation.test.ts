import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { startMcpServer } from "../support/mcp-server.ts";
import { startLlamaServer } from "./lane/llama-server.ts";
import { on, useRealModel } from "./lane/world.ts";

const { api, server, killAndRestart } = useRealModel(startLlamaServer, { chat: { type: "openai-compatible" } });

test("a conversation waits for an answer and for an approval, across a restart, and repeats no call", async ({
  annotate,
}) => {
  const pay = await startMcpServer({
    refund: { input: { order: z.string() }, run: ({ order }) => `Refunded ${order}.` },
  });
  onTestFinished(pay.close);
  await api.ok("PUT", "/v1/connections/pay", pay.connection());
  const protocol = await api.publish({
    ...on("chat", { maxTokens: 64 }),
    inputs: { message: "string" },
    nodes: {
      desk: {
        prompt: "{{input.message}}",
        history: true,
        mayAsk: true,
        tools: ["pay/refund"],
        approve: ["pay/refund"],
      },
    },
  });
  const tally = server().watch();

  async function untilAsked(message: string) {
    const { id } = await api.ok("POST", "/v1/runs", { protocol, thread: "ada", input: { message } });
    expect(await api.wait(id)).toMatchObject({ status: "paused", error: { code: "needs_answer" } });
    return (await api.list(`/v1/requests?state=open&run=${id}`))[0];
  }
  async function answer({ id, runId }, given: object) {
    await api.ok("POST", `/v1/requests/${id}/answer`, given);
    const run = await api.wait(runId);
    expect(run).toMatchObject({ status: "completed", scripted: false, usage: { modelCalls: 2 } });
    return { run, steps: await api.steps(runId, "desk") };
  }

  const question = await untilAsked('Call ask_person with question "order".');
  expect(question).toMatchObject({ kind: "question", question: expect.stringMatching(/\w/) });
  const first = await answer(question, { text: "Boots." });
  expect(first.steps[1]).toMatchObject({ name: "ask_person", result: "Boots." });

  const approval = await untilAsked('Call refund with order "boots".');
  expect(approval).toMatchObject({ kind: "approval", tool: "pay/refund" });
  await killAndRestart();
  expect(pay.calls).toEqual([]);
  const second = await answer(approval, { approved: true });
  expect(pay.calls.map((call) => call.arguments)).toEqual([approval.arguments]);

  // The two prompts are about as long, so only the history makes the second call this much longer.
  expect(second.steps[0].usage.inputTokens).toBeGreaterThan(first.steps[0].usage.inputTokens + 15);
  const { items } = await api.get("/v1/threads/ada");
  expect(items.map((exchange) => exchange.answer)).toEqual([first.run.output, second.run.output]);
  const inputTokens = first.run.usage.inputTokens + second.run.usage.inputTokens;
  await expect.poll(tally, { timeout: 30_000 }).toMatchObject({ calls: 4, inputTokens });
  await annotate(JSON.stringify([question.question, first.run.output, approval.arguments, second.run.output]));
});
