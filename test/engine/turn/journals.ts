import type { Assignment } from "../../../lib/engine/turn/assignment.ts";
import type { Agent } from "../../../lib/protocol/agent.ts";
import { finishTool } from "../../../lib/protocol/prompt/finish-tool.ts";
import type { BoundTool, EntryOf } from "../../../lib/store/entries.ts";
import { NO_USAGE } from "../../../lib/store/usage.ts";

// The parts of a turn's journal, and of the assignment that `decide` reads beside it.

export const FINISHING = { mayPark: true, ofStory: false };

/** Only `look` is repeatable. */
export const TOOLS: BoundTool[] = [
  { name: "look", inputSchema: {}, source: { connection: "box", tool: "look", repeatable: true } },
  { name: "send", inputSchema: {}, source: { connection: "box", tool: "send", repeatable: false } },
  { name: "query", inputSchema: {}, source: { workspace: true } },
  { name: "write", inputSchema: {}, source: { files: true } },
  { name: "ask", inputSchema: {}, source: { peer: "expert" } },
  finishTool(FINISHING),
];

export const CALLS = {
  look: { name: "look", arguments: "{}" },
  send: { name: "send", arguments: "{}" },
  query: { name: "query", arguments: "{}" },
  write: { name: "write", arguments: "{}" },
  ask: { name: "ask", arguments: '{"question":"Why?"}' },
  unknown: { name: "unknown", arguments: "{}" },
  garbled: { name: "send", arguments: "{" },
  done: { name: "finish", arguments: '{"status":"done","summary":"Built."}' },
  park: { name: "finish", arguments: '{"status":"awaiting_operator","summary":"Built.","actions":["Sign it."]}' },
  block: { name: "finish", arguments: '{"status":"blocked","summary":"No key."}' },
};
export type CallName = keyof typeof CALLS;

export const TEXTS = {
  prose: "Three rows.",
  fields: '{"rows": 3}',
  empty: "",
  approval: '{"approved": true, "feedback": "Good."}',
  rejection: '{"approved": false, "feedback": "Count again."}',
};

export function rowsField(required: boolean): Agent["output"] {
  return { rows: { type: "integer", required } };
}

export function criticWith(maxRevisions: number, onExhausted: "fail" | "accept"): NonNullable<Agent["critic"]> {
  return { model: "fake/critic", settings: {}, maxRevisions, onExhausted };
}

export function assignmentOf(agent: Partial<Agent> = {}): Assignment {
  const defaults = { id: "counter", label: "Counter", model: "fake/agent", settings: {}, output: {} };
  return {
    agent: { ...defaults, tools: [], datasets: [], timeoutSeconds: 60, maxIterations: 3, ...agent },
    task: () => ({ prompt: "Count the rows.", unresolved: [] }),
    review: (task, answer) => ({ prompt: `${task.prompt} Judge: ${answer.text}`, unresolved: [] }),
  };
}

export function reply(text: string, more: Partial<EntryOf<"reply">> = {}): EntryOf<"reply"> {
  return { type: "reply", text, finishReason: "stop", usage: NO_USAGE, scripted: false, durationMs: 0, ...more };
}

/** Every call has the same id, as some providers give them. */
export function calling(...names: CallName[]): EntryOf<"reply"> {
  return reply("", { finishReason: "tool_calls", toolCalls: names.map((name) => ({ id: "call", ...CALLS[name] })) });
}

const FAULT_CODES = {
  transient: "provider_unavailable",
  blocked: "connection_unusable",
  capped: "cost_cap",
  final: "provider_refused",
};

export function fault(kind: EntryOf<"fault">["kind"], more: Partial<EntryOf<"fault">> = {}): EntryOf<"fault"> {
  const code = FAULT_CODES[kind];
  return { type: "fault", kind, code, message: "No reply.", epoch: 1, durationMs: 0, waitMs: 0, ...more };
}
