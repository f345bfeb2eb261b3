import { z } from "zod";
import { hasLoneSurrogate, isTooDeep, TOO_DEEP } from "../../base/json.ts";
import { inexactNumbers } from "../../base/numbers.ts";
import type { Agent } from "../../protocol/agent.ts";
import { CALLED_TWICE } from "../../protocol/prompt/finish-wording.ts";
import * as people from "../../protocol/prompt/people-wording.ts";
import * as wording from "../../protocol/prompt/wording.ts";
import { parseJsonObject } from "../../providers/model/json-object.ts";
import type { ToolCall } from "../../providers/model/request.ts";
import type { Answer } from "../../store/asks.ts";
import { type BoundTool, type Dated, type EntryOf, lastOf } from "../../store/entries.ts";
import type { Finish } from "../../store/finish.ts";
import { readFinish } from "../park/finish.ts";
import { latest, repliesIn, since } from "./exchange.ts";
import { checkApproval, type ToolUse } from "./guards.ts";
import {
  type Asking,
  type Awaited,
  type CallPosition,
  type RequestStep,
  type Standing,
  standingOf,
} from "./request-plan.ts";
import { toolRefusals } from "./tool-refusals.ts";

const MAX_CALLS_PER_REPLY = 64;
const MAX_PARALLEL_CALLS = 16;

export type { CallPosition, ToolUse };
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
  | RequestStep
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
 * tools, which build on each other, come late and in order. Waiting for a person comes after all that can be
 * done without one, and `finish` comes last.
 */
export function planTools(
  entries: readonly Dated[],
  owner: string,
  { maxIterations, approve }: Pick<Agent, "maxIterations" | "approve">,
): ToolStep | undefined {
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
  const [asks, requests]: [Asking[], Awaited[]] = [[], []];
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
    const given = cutOff ? wording.ARGUMENTS_CUT_OFF : (refusal ?? readCall(position, call, tools, after));
    const read = typeof given !== "string" && "source" in given ? checkApproval(given, approve, after) : given;
    if (typeof read === "string") refused.push(errorResult(position, read));
    else if ("unasked" in read) asks.push(read.unasked);
    else if ("awaited" in read) requests.push(read.awaited);
    else if ("answer" in read) refused.push(resultOfAnswer(position, read.answer, source));
    else if (!("type" in read)) uses.push(read);
    else if (read.type !== "finish") serial.push(read);
    else if (ending) refused.push(errorResult(position, wording.toolError(CALLED_TWICE)));
    else ending = read;
  }
  // All at once: a reply may hold thousands, and planning again after each would take quadratic time.
  if (refused.length > 0) return { type: "record", entries: refused };

  if (asks.length > 0) return { type: "request", asks };
  return planUses(uses, after, owner) ?? serial[0] ?? (requests.length > 0 ? { type: "await", requests } : ending);
}

/** The result of a question, or of a call that was not approved. */
function resultOfAnswer(
  position: CallPosition,
  answer: Answer | undefined,
  source: BoundTool["source"] | undefined,
): EntryOf<"tool_result"> {
  if (answer?.text !== undefined) return { ...errorResult(position, answer.text), isError: false };
  if (answer) return errorResult(position, people.rejected(answer.reason));
  return errorResult(position, source && "person" in source ? people.QUESTION_EXPIRED : people.APPROVAL_EXPIRED);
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
function readCall(
  position: CallPosition,
  call: ToolCall,
  tools: BoundTool[],
  entries: readonly Dated[],
): ToolUse | ToolStep | Standing | string {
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
  if (!("peer" in source || "person" in source)) {
    return { type: "files" in source ? "file" : "dataset", use: { ...position, tool: call.name, arguments: given } };
  }
  const { data } = questionSchema.safeParse(given);
  if (!data) return wording.badArguments("question must be text");
  if ("person" in source) return standingOf(entries, position, () => ({ kind: "question", question: data.question }));
  return { type: "ask", question: { ...position, peer: source.peer, question: data.question } };
}
