import { setTimeout as sleep } from "node:timers/promises";
import { clip } from "../../base/phrases.ts";
import type { ConnectionOf, ScriptedRule } from "./connection.ts";
import type { CallOutcome } from "./outcome.ts";
import { usageOfCall } from "./price.ts";
import { type ModelRequest, offeredTools, textsOf } from "./request.ts";

const CHARACTERS_PER_TOKEN = 4;
const QUOTED_CHARACTERS = 200;

/** The answer depends on the request alone, so a call that is sent again after a crash gets the same one. */
export async function callScripted(
  connection: ConnectionOf<"scripted">,
  request: ModelRequest,
  signal: AbortSignal,
): Promise<CallOutcome> {
  const rule = connection.rules.find((candidate) => matches(candidate, request));
  if (rule === undefined) {
    const prompt = JSON.stringify(clip(promptOf(request), QUOTED_CHARACTERS));
    const message = `No scripted rule matches the prompt ${prompt}. Add one; a rule without "when" matches anything.`;
    return { type: "refused", code: "provider_refused", message };
  }

  if (rule.delayMs) await sleep(rule.delayMs, undefined, { signal }).catch(() => undefined);
  if (signal.aborted) return { type: "aborted" };

  const text = rule.reply ?? "";
  const toolCalls = (rule.toolCalls ?? []).map((call, index) => ({
    id: `call_${request.messages.length}_${index}`,
    name: call.name,
    arguments: JSON.stringify(call.arguments),
  }));
  const usage = await usageOfCall(connection, request.model, {
    inputTokens: estimateTokens([request.system ?? "", ...request.messages.flatMap(textsOf)]),
    outputTokens: estimateTokens(textsOf({ role: "assistant", text, toolCalls })),
    cacheReadTokens: 0,
    cacheWriteTokens: 0,
    reasoningTokens: 0,
  });
  return { type: "reply", text, toolCalls, finishReason: toolCalls.length > 0 ? "tool_calls" : "stop", usage };
}

function matches({ when = {}, toolCalls = [] }: ScriptedRule, request: ModelRequest): boolean {
  const latestResults = request.messages.findLast((message) => message.role === "tool");
  if (toolCalls.length > 0) {
    // Without this, the rule that called a tool would match again on seeing its result, for ever.
    const wouldRepeat = latestResults !== undefined && when.toolResult === undefined;
    if (wouldRepeat || offeredTools(request).length === 0) return false;
  }
  return (
    (when.model === undefined || when.model === request.model) &&
    containsAll(request.system, when.system) &&
    containsAll(promptOf(request), when.prompt) &&
    containsAll(latestResults && textsOf(latestResults).join("\n"), when.toolResult)
  );
}

function containsAll(text: string | undefined, wanted: string | string[] | undefined): boolean {
  if (wanted === undefined) return true;
  return text !== undefined && [wanted].flat().every((part) => text.includes(part));
}

function promptOf(request: ModelRequest): string {
  return request.messages.findLast((message) => message.role === "user")?.text ?? "";
}

function estimateTokens(texts: string[]): number {
  return Math.ceil(texts.reduce((length, text) => length + text.length, 0) / CHARACTERS_PER_TOKEN);
}
