import type { Agent } from "../../protocol/agent.ts";
import type { Assembled, NodeOutput } from "../../protocol/prompt/assemble.ts";
import type { BoundTool, Dated, EntryOf } from "../../store/entries.ts";
import type { BuiltInUse, Question } from "./tool-plan.ts";

/** What a strategy asks of one agent. */
export type Assignment = {
  agent: Agent;
  task(): Assembled;
  /** For a tool node, whose agent has one tool and no model: the arguments of its call. */
  direct?(): Record<string, unknown>;
  /** For a person node, whose `task` is put to a person. */
  isForm?: boolean;
  /** For a turn that has a critic. */
  review?(task: Assembled, answer: NodeOutput): Assembled;
  peers?: {
    tools: BoundTool[];
    /** The peer's reply if there is one by now; else the turn that must be worked on to get it. */
    ask(question: Question): Promise<{ text: string; isError: boolean; overLimit?: boolean } | { turn: string }>;
  };
  files?: {
    tools: BoundTool[];
    /** Acts on the draft as `entries` leave it. It changes nothing until its result is journaled. */
    use(use: BuiltInUse, entries: readonly Dated[]): Promise<FileResult>;
  };
};

export type FileResult = Pick<EntryOf<"tool_result">, "text" | "isError" | "change">;

/** What a turn returns to the state machine. */
export type TurnOutcome =
  | {
      outcome:
        | "done"
        | "failed"
        | "outage"
        | "paused"
        | "capped"
        | "needs_answer"
        | "stopped"
        | "work"
        | "review"
        | "data";
    }
  | { outcome: "work"; turn: string }
  | { outcome: "wait"; waitSeconds: number };
