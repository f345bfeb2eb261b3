import { BLANK_MESSAGE, orStandIn } from "../model/stand-ins.ts";
import { type Assembled, type NodeOutput, PromptTooLargeError } from "../prompt/assemble.ts";
import { readVerdict, revisionPrompt } from "../prompt/critic.ts";
import { extractionPrompt } from "../prompt/output-fields.ts";
import type { Agent } from "../protocol/agent.ts";
import { type Dated, type Entry, type EntryOf, lastOf, type Role } from "../store/entries.ts";
import { type Answer, extractedAnswer, readAnswer } from "./answers.ts";
import { MAX_TRIES } from "./retry.ts";

// What a turn does next is a function of its journal alone. That is why replaying one repeats no finished call.

/** What a strategy asks of one agent. */
export type Assignment = {
  agent: Agent;
  task(): Assembled;
  review(task: Assembled, answer: NodeOutput): Assembled;
};

export type Moment = { epoch: number; round: number; now: number };

export type Call = { type: "call"; prompt: EntryOf<"prompt">; tries: number; timeLeftMs: number };

export type Decision =
  | { type: "record"; entry: Entry }
  | Call
  | { type: "wait"; ms: number }
  | { type: "stop"; outcome: "done" | "failed" | "paused" };

type Turn = Assignment & Moment & { entries: readonly Dated[] };

const MESSAGE_QUOTE_LENGTH = 1000;

export function decide(entries: readonly Dated[], assignment: Assignment, moment: Moment): Decision {
  const turn = { ...assignment, ...moment, entries };
  try {
    return after(turn, entries.at(-1));
  } catch (error) {
    if (error instanceof PromptTooLargeError) return fail(turn, "prompt_too_large", error.message);
    throw error;
  }
}

function after(turn: Turn, last: Dated | undefined): Decision {
  switch (last?.type) {
    case undefined:
      return open("agent", turn.agent.model, turn.task());
    case "prompt":
      return call(turn);
    case "reply":
      return afterReply(turn, last);
    case "fault":
      return afterFault(turn, last);
    case "answer":
      return review(turn, last);
    case "verdict":
      return afterVerdict(turn, last);
    case "result":
      return { type: "stop", outcome: "done" };
    case "failure":
      return last.round < turn.round ? record({ type: "reopened" }) : { type: "stop", outcome: "failed" };
    case "reopened":
      return afterReopening(turn);
  }
}

function record(entry: Entry): Decision {
  return { type: "record", entry };
}

function open(role: Role, model: string, { system, prompt, unresolved }: Assembled): Decision {
  // The stand-in for a blank prompt is applied here too, so that the record is what the model really gets.
  return record({ type: "prompt", role, model, system, prompt: orStandIn(prompt, BLANK_MESSAGE), unresolved });
}

function fail(turn: Turn, code: string, message: string): Decision {
  return record({ type: "failure", code, message, round: turn.round });
}

function latest<Type extends Entry["type"]>(entries: readonly Entry[], type: Type): EntryOf<Type> {
  const entry = lastOf(entries, type);
  if (!entry) throw new Error(`The journal has no ${type} where one must be`);
  return entry;
}

function since(entries: readonly Dated[], isStart: (entry: Entry) => boolean): readonly Dated[] {
  return entries.slice(entries.findLastIndex(isStart) + 1);
}

/** The prompt of the first attempt, which revisions and reviews quote. */
function firstPrompt(turn: Turn): Assembled {
  return turn.entries.find((entry) => entry.type === "prompt") ?? turn.task();
}

/** The clock counts calls and retry waits, so it stands still while the run is paused or its process is dead. */
function call(turn: Turn): Call {
  const current = since(turn.entries, (entry) => entry.type === "prompt" || entry.type === "reopened");
  const faults = current.filter((entry) => entry.type === "fault");
  const spentMs = faults.reduce((sum, fault) => sum + fault.durationMs + fault.waitMs, 0);
  return {
    type: "call",
    prompt: latest(turn.entries, "prompt"),
    tries: faults.filter((fault) => fault.kind === "transient").length,
    timeLeftMs: turn.agent.timeoutSeconds * 1000 - spentMs,
  };
}

function afterFault(turn: Turn, fault: Dated<EntryOf<"fault">>): Decision {
  const next = call(turn);
  if (fault.kind === "blocked") return fault.epoch < turn.epoch ? next : { type: "stop", outcome: "paused" };
  if (fault.kind === "transient" && next.tries < MAX_TRIES && next.timeLeftMs > 0) {
    const ms = Date.parse(fault.at) + fault.waitMs - turn.now;
    return ms > 0 ? { type: "wait", ms } : next;
  }
  if (next.prompt.role === "extraction") return afterExtraction(turn, undefined);
  const whose = next.prompt.role === "critic" ? "The critic's call failed. " : "";
  if (fault.kind === "final") return fail(turn, fault.code, whose + fault.message);
  const limit = next.tries < MAX_TRIES ? `timeoutSeconds (${turn.agent.timeoutSeconds}) leaves` : "there is";
  return fail(turn, fault.code, `${whose}After ${next.tries} tries ${limit} no further one. ${fault.message}`);
}

function afterReply(turn: Turn, reply: EntryOf<"reply">): Decision {
  const { role } = latest(turn.entries, "prompt");
  if (role === "extraction") return afterExtraction(turn, reply.text);
  if (role === "critic") {
    const verdict = readVerdict(reply.text);
    if (verdict) return record({ type: "verdict", ...verdict });
    const cause = reply.finishReason === "length" ? "was cut off before its verdict" : "has no readable verdict";
    return fail(turn, "verdict_unreadable", `The critic's reply ${cause}: ${quote(reply.text)}`);
  }
  const answer = readAnswer(turn.agent.output, reply);
  if (answer) return answered(turn, answer);
  return open("extraction", turn.agent.model, extractionPrompt(turn.agent.output, reply.text));
}

function afterExtraction(turn: Turn, extraction: string | undefined): Decision {
  const before = turn.entries.slice(
    0,
    turn.entries.findLastIndex((entry) => entry.type === "prompt"),
  );
  const answer = extractedAnswer(turn.agent.output, latest(before, "reply"), extraction);
  return typeof answer === "string" ? fail(turn, "fields_missing", answer) : answered(turn, answer);
}

/** Resuming after the critic's last rejection grants a fresh allowance. */
function rejections(turn: Turn): number {
  const current = since(turn.entries, (entry) => entry.type === "failure" && entry.code === "critic_rejected");
  return current.filter((entry) => entry.type === "verdict").length;
}

function answered(turn: Turn, answer: Answer): Decision {
  const { critic } = turn.agent;
  if (!critic) return record({ type: "result", ...answer });
  if (critic.onExhausted === "fail" || rejections(turn) < critic.maxRevisions)
    return record({ type: "answer", ...answer });
  const feedback = lastOf(turn.entries, "verdict")?.feedback ?? "";
  return record({ type: "result", ...answer, critic: { approved: null, forced: true, feedback } });
}

function review(turn: Turn, answer: Answer): Decision {
  return open("critic", turn.agent.critic?.model ?? turn.agent.model, turn.review(firstPrompt(turn), answer));
}

function afterVerdict(turn: Turn, { approved, feedback }: EntryOf<"verdict">): Decision {
  const { text, fields, caveats } = latest(turn.entries, "answer");
  if (approved) return record({ type: "result", text, fields, caveats, critic: { approved, forced: false, feedback } });
  if (rejections(turn) > (turn.agent.critic?.maxRevisions ?? 0)) {
    return fail(turn, "critic_rejected", `The critic rejected the last attempt: ${quote(feedback)}`);
  }
  return open("agent", turn.agent.model, revisionPrompt(firstPrompt(turn), { text, fields }, feedback));
}

/** Takes up the work at the step that failed, so that every call before it is kept. */
function afterReopening(turn: Turn): Decision {
  const cause = turn.entries.findLast((entry) => entry.type !== "failure" && entry.type !== "reopened");
  const { code } = latest(turn.entries, "failure");
  if (code === "prompt_too_large" || code === "critic_rejected") return after(turn, cause);
  if (code !== "fields_missing" || cause?.type === "fault") return call(turn);
  const attempt = turn.entries.findLast((entry) => entry.type === "prompt" && entry.role === "agent");
  return open("agent", turn.agent.model, attempt?.type === "prompt" ? attempt : turn.task());
}

function quote(text: string): string {
  return JSON.stringify(text.length > MESSAGE_QUOTE_LENGTH ? `${text.slice(0, MESSAGE_QUOTE_LENGTH)}…` : text);
}
