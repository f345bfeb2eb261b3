import type { SharedV3Warning } from "@ai-sdk/provider";
import { notSent } from "./plan.ts";
import type { Tokens } from "./price.ts";
import { type ModelRequest, offeredTools, textsOf } from "./request.ts";
import type { StreamedReply } from "./stream.ts";

// Caveats that can be detected only after a call. `plan.ts` has those known before it.

/** Even an empty reply uses a few tokens, so fewer than this is no sign of a dropped tool call. */
const SMALLEST_CALL_TOKENS = 8;

const SETTING_OF_FEATURE = new Map([
  ["temperature", "temperature"],
  ["topP", "topP"],
  ["seed", "seed"],
  ["stopSequences", "stop"],
  ["reasoningEffort", "effort"],
  ["maxOutputTokens", "maxTokens"],
]);

/** The SDK leaves out or limits a setting that an API lacks, such as a seed for Claude, and says so in a warning. */
export function warningCaveats(model: string, warnings: SharedV3Warning[]): string[] {
  return warnings.flatMap((warning) => {
    const setting = warning.type === "unsupported" && SETTING_OF_FEATURE.get(warning.feature);
    if (!setting) return [];
    const details = warning.details?.replace(/\.$/, "");
    return details ? `settings.${setting} was not sent to ${model} as given: ${details}.` : notSent(setting, model);
  });
}

/** Ollama drops a call of a tool that it doesn't know, or can't parse, and gives an empty reply in its place. */
export function droppedCallCaveats(
  request: ModelRequest,
  { text, toolCalls, finishReason, tokens }: StreamedReply,
): string[] {
  const written = (tokens?.outputTokens ?? 0) - (tokens?.reasoningTokens ?? 0);
  const isEmpty = finishReason === "stop" && text.trim() === "" && toolCalls.length === 0;
  if (!isEmpty || written < SMALLEST_CALL_TOKENS || offeredTools(request).length === 0) return [];
  return [
    `The server counted ${written} output tokens, but gave no text and no tool call. It may have dropped a call that it couldn't read.`,
  ];
}

/** No context window is smaller. A lower count comes from a server that counts badly, or leaves out what it cached. */
const SMALLEST_WINDOW = 256;

/** Ordinary text has about four characters to a token. */
const ORDINARY_CHARACTERS_PER_TOKEN = 5;

/** Matches at least one token in any tokeniser: a word, or a few characters of a script without spaces. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{1,4}|[\p{L}\p{N}]{1,24}/gu;

/** Ollama silently drops the start of a prompt that exceeds its context window. Only the token count shows it. */
export function promptCutCaveats({ system = "", messages }: ModelRequest, tokens: Tokens | undefined): string[] {
  const read = tokens?.inputTokens ?? 0;
  const texts = [system, ...messages.flatMap(textsOf)];
  const characters = texts.reduce((sum, text) => sum + text.length, 0);
  if (read < SMALLEST_WINDOW || read * ORDINARY_CHARACTERS_PER_TOKEN > characters) return [];

  const words = texts.reduce((sum, text) => sum + (text.match(WORD)?.length ?? 0), 0);
  if (read >= 0.9 * words) return [];
  return [
    `The server seems to have cut the prompt: it counted only ${read} tokens. Give the model a larger context window (with Ollama, OLLAMA_CONTEXT_LENGTH), or send less.`,
  ];
}
