import { z } from "zod";
import { hasLoneSurrogate, isTooDeep, TOO_DEEP } from "../../base/json.ts";
import { inexactNumbers } from "../../base/numbers.ts";
import { CALLED_TWICE } from "../../protocol/prompt/finish-wording.ts";
import * as wording from "../../protocol/prompt/wording.ts";
import { parseJsonObject } from "../../providers/model/json-object.ts";
import type { ToolCall } from "../../providers/model/request.ts";
import { type BoundTool, type Dated, type EntryOf, lastOf } from "../../store/entries.ts";
import type { Finish } from "../../store/finish.ts";
import { readFinish } from "../park/finish.ts";
import { latest, repliesIn, since } from "./exchange.ts";
import { toolRefusals } from "./tool-refusals.ts";

const MAX_CALLS_PER_REPLY = 64;
const MAX_PARALLEL_CALLS = 16;

/** Names a tool call within its journal. */
export type CallPosition = { reply: number; index: number };

export type ToolUse = CallPosition & {
  source: Extract<BoundTool["source"], { connection: string }>;
  arguments: Record<string, unknown>;
};
export type BuiltInUse = CallPosition & { tool: string; arguments: Record<string, unknown> };
export type Question = CallPosition & { peer: string; question: string };

type UseStep =
  /** Calls whose intent this invocation must record before it makes them. */
  | { type: "claim"; uses: ToolUse[] }
  | { type: "use"; uses: ToolUse[] }
  /** Calls that another invocation set out to make, and that must not be made twice. */
  | { type: "contested"; uses: ToolUse[]; claimedAt: number };

export type ToolStep =
  | { type: "record"; entries: EntryOf<"tool_result">[] }
  | UseStep
  | { type: "dataset"; use: BuiltInUse }
  | { type: "file"; use: BuiltInUse }
  | { type: "ask"; question: Question }
  | { type: "finish"; position: CallPosition; finish: Finish };

const questionSchema = z.object({ question: z.string().refine((text) => text.trim() !== "") });

export function errorResult({ reply, index }: CallPosition, text: string): EntryOf<"tool_result"> {
  return { type: "tool_result", reply, index, text, isError: true, durationMs: 0 };
}

/**
 * What to do about the latest reply's tool calls; undefined once each has its result. Asks, dataset tools and file
 * tools, which build on each other, come late and in order, and `finish` comes last.
 */
export function planTools(entries: readonly Dated[], owner: string, maxIterations: number): ToolStep | undefined {
  const { toolCalls = [], finishReason } = latest(entries, "reply");
  const tools = lastOf(entries, "tools")?.tools ?? [];
  const after = since(entries, (entry) => entry.type === "reply");
  const answered = new Set(after.flatMap((entry) => (entry.type === "tool_result" ? [entry.index] : [])));
  const intents = openIntents(after);
  const reply = repliesIn(entries);
  const refusalOf = toolRefusals(entries.slice(0, -after.length - 1), maxIterations);

  const refused: EntryOf<"tool_result">[] = [];
  const uses: ToolUse[] = [];
  const serial: ToolStep[] = [];
  let ending: ToolStep | undefined;
  for (const [index, call] of toolCalls.entries()) {
    if (answered.has(index)) continue;
    const position = { reply, index };
    // Arguments that were cut off can still be valid JSON, an empty text for one, so the last call is never trusted.
    const cutOff = finishReason === "length" && index === toolCalls.length - 1;
    const source = tools.find((tool) => tool.name === call.name)?.source;
    // A call that has begun may have taken effect, so it is too late to say that it was not run.
    const hasBegun = intents.some((intent) => intent.index === index);
    const refusal = source && !hasBegun ? (refusalOf(source) ?? argumentsProblem(call.arguments)) : undefined;
    const read = cutOff ? wording.ARGUMENTS_CUT_OFF : (refusal ?? readCall(position, call, tools));
    if (typeof read === "string") refused.push(errorResult(position, read));
    else if (!("type" in read)) uses.push(read);
    else if (read.type !== "finish") serial.push(read);
    else if (ending) refused.push(errorResult(position, wording.toolError(CALLED_TWICE)));
    else ending = read;
  }
  // All at once: a reply may hold thousands, and planning again after each would take quadratic time.
  if (refused.length > 0) return { type: "record", entries: refused };

  return planUses(uses, after, owner) ?? serial[0] ?? ending;
}

/** Who makes these calls, given the entries since they were asked for. Undefined if there are none. */
export function planUses(uses: ToolUse[], entries: readonly Dated[], owner: string): UseStep | undefined {
  if (uses.length === 0) return undefined;
  const intents = openIntents(entries);
  const intentsOf = ({ index }: ToolUse): typeof intents => intents.filter((intent) => intent.index === index);
  const own = uses.filter((use) => intentsOf(use).some((intent) => intent.owner === owner));
  if (own.length > 0) return { type: "use", uses: own };
  const free = uses.filter((use) => use.source.repeatable || intentsOf(use).length === 0);
  if (free.length > 0) return { type: "claim", uses: free.slice(0, MAX_PARALLEL_CALLS) };
  return { type: "contested", uses, claimedAt: Math.max(...uses.flatMap(intentsOf).map(({ at }) => Date.parse(at))) };
}

/** Leaves out the intents of calls that a fault has marked for retry. */
function openIntents(entries: readonly Dated[]): Dated<EntryOf<"tool_intent">>[] {
  let intents: Dated<EntryOf<"tool_intent">>[] = [];
  for (const entry of entries) {
    if (entry.type === "tool_intent") intents.push(entry);
    if (entry.type === "fault") intents = intents.filter(({ index }) => !entry.retriedCalls?.includes(index));
  }
  return intents;
}

/** The error for arguments that would not reach their tool as they were written. */
function argumentsProblem(json: string): string | undefined {
  const given = parseJsonObject(json);
  if (!given) return undefined;
  if (isTooDeep(given)) return wording.badArguments(`the JSON ${TOO_DEEP}`);
  const [path] = inexactNumbers(json, "exact");
  if (path) return wording.inexactNumber(path.join("."));
  return hasLoneSurrogate(given) ? wording.HALF_A_CHARACTER : undefined;
}

/** The call as one that can be made, or the error that goes back to the model. */
function readCall(position: CallPosition, call: ToolCall, tools: BoundTool[]): ToolUse | ToolStep | string {
  if (position.index >= MAX_CALLS_PER_REPLY) return wording.tooManyCalls(MAX_CALLS_PER_REPLY);
  const source = tools.find((tool) => tool.name === call.name)?.source;
  if (!source)
    return wording.unknownTool(
      call.name,
      tools.map((tool) => tool.name),
    );
  const given = call.arguments.trim() === "" ? {} : parseJsonObject(call.arguments);
  if (!given) return wording.badArguments("they are not a JSON object");
  if ("connection" in source) return { ...position, source, arguments: given };
  if ("finish" in source) {
    const finish = readFinish(given, source.finish.mayPark);
    return typeof finish === "string" ? wording.badArguments(finish) : { type: "finish", position, finish };
  }
  if (!("peer" in source)) {
    return { type: "files" in source ? "file" : "dataset", use: { ...position, tool: call.name, arguments: given } };
  }
  const { data } = questionSchema.safeParse(given);
  return data
    ? { type: "ask", question: { ...position, peer: source.peer, question: data.question } }
    : wording.badArguments("question must be text");
}
