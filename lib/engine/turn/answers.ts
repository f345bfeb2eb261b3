import { valueAt } from "../../base/json.ts";
import { INEXACT } from "../../base/numbers.ts";
import { quote } from "../../base/phrases.ts";
import type { Agent } from "../../protocol/agent.ts";
import { inexactField, readFields, requiredFields } from "../../protocol/prompt/output-fields.ts";
import type { Fields } from "../../protocol/schema.ts";
import type { Dated, EntryOf } from "../../store/entries.ts";
import { iterations } from "./exchange.ts";
import { type FinalReply, wasRefused } from "./finishing.ts";

export type Answer = Omit<EntryOf<"answer">, "type">;

function caveatsOf(reply: FinalReply): string[] {
  const how = cutOff(reply);
  if (how) return [`The answer was cut off ${how}.`];
  return reply.text.trim() === "" ? ["The model's answer was empty."] : [];
}

/** How a reply was stopped before its end, to follow "was cut off"; undefined if it wasn't. */
export function cutOff({ finishReason }: EntryOf<"reply">): string | undefined {
  if (finishReason === "length") return "at the token limit; raise settings.maxTokens";
  return finishReason === "content_filter" ? "by the provider's content filter" : undefined;
}

/** Why a reply was cut off before any text; undefined if it has text, or ended by itself. */
export function emptyCause(reply: EntryOf<"reply">): string | undefined {
  if (reply.text.trim() !== "" || !cutOff(reply)) return undefined;
  if (reply.finishReason === "content_filter") return "The provider's content filter stopped it.";
  return "It reached the token limit first, which reasoning counts towards: raise settings.maxTokens, or lower settings.effort.";
}

/** Undefined if the node declares fields and the reply doesn't give them. */
export function readAnswer(declared: Fields, reply: FinalReply): Answer | undefined {
  const output = readFields(declared, reply.text);
  return output && { text: output.text, fields: output.fields, caveats: caveatsOf(reply), finish: reply.finish };
}

/** An extraction call's reply, or the fault that it ended on. */
export type Extraction = EntryOf<"reply"> | EntryOf<"fault">;

/** What went wrong with an extraction or a repair call itself, if anything did. */
export function callProblems(call: Extraction): string[] {
  if (call.type === "fault") return [`It failed: ${call.message}`];
  const how = cutOff(call);
  return how ? [`It was cut off ${how}.`] : [];
}

/** The answer after an extraction call, which may have given nothing; or why the node can't do without the fields. */
export function extractedAnswer(declared: Fields, reply: FinalReply, extraction: Extraction): Answer | string {
  const text = extraction.type === "reply" ? extraction.text : "";
  const inexact = inexactField(declared, reply.text) ?? inexactField(declared, text);
  const found = readFields(declared, text)?.fields;
  // Any number that fits where the answer's own didn't is a different number.
  const fields = inexact && typeof valueAt(found, inexact.split(".")) === "number" ? undefined : found;
  const cause = fields ? [] : callProblems(extraction);
  if (inexact) cause.push(`The number in ${quote(inexact)} ${INEXACT}; declare it as a string.`);
  const required = requiredFields(declared);
  if (!fields && required.length > 0) {
    const lead = `Neither the answer nor an extraction call gave the required ${required.join(", ")}.`;
    return [lead, ...cause, ...caveatsOf(reply)].join(" ");
  }
  const outcome = fields ? "so a second call extracted them" : "and a second call could not extract them";
  const caveat = [`The answer had no JSON block that fits its fields, ${outcome}.`, ...cause].join(" ");
  return { text: reply.text, fields: fields ?? {}, caveats: [...caveatsOf(reply), caveat], finish: reply.finish };
}

/** Adds what a reader should know of the exchange that led to an answer. */
export function withCaveats(entries: readonly Dated[], agent: Agent, answer: Answer): Answer {
  const caveats = [...answer.caveats];
  if (iterations(entries) - (answer.finish ? 1 : 0) >= agent.maxIterations) {
    caveats.push(`The agent reached maxIterations (${agent.maxIterations}), and had to answer without further tools.`);
  }
  if (agent.finishing && wasRefused(entries)) {
    caveats.push("The agent's call of finish was refused, and it answered in plain text. A step may still be owed.");
  }
  return { ...answer, caveats };
}
