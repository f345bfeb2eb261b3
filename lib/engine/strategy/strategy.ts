import type { Workspace } from "../../data/workspace/workspace.ts";
import type { MachineName, Storage } from "../../platform/platform.ts";
import { agentOf } from "../../protocol/agent.ts";
import { assemble, sourcesOf } from "../../protocol/prompt/assemble.ts";
import { assembleReview } from "../../protocol/prompt/critic.ts";
import type { Protocol } from "../../protocol/schema.ts";
import { lastOf } from "../../store/entries.ts";
import { readEndPage } from "../../store/journal.ts";
import type { Assignment } from "../turn/assignment.ts";
import type { TaskContext } from "../turn/run-turn.ts";
import type { Cursor, Transition } from "./cursor.ts";
import { recentResult } from "./recent-results.ts";
import { readEndings } from "./results.ts";

export const USER = "user";

/** What a strategy is given for one task of its state machine. */
export type StepContext = TaskContext & {
  cursor: Cursor;
  workspace: Workspace;
  protocol: Protocol;
  input: Record<string, unknown>;
  /** Edges of the revision that the draft already lacked when the run began. */
  staleEdges: string[];
};

export type Content = { text: string; at: string; state?: "completed" | "rejected" | "failed" | "cancelled" };

/** A message's place in the transcript. Its content is read only if it is shown, and is missing until it is sent. */
export type TranscriptItem = { from: string; to: string; content(): Promise<Content | undefined> };

/** The run as the transcript sees it. */
export type TranscriptContext = {
  storage: Storage;
  runId: string;
  protocol: Protocol;
  /** Set once the run has ended, and nothing that is open will be answered. */
  endedAt: string | undefined;
  /** Turns that have begun. */
  begun: ReadonlySet<string>;
};

export type Strategy = {
  machine: MachineName;
  /** Where every execution begins. Finished turns are skipped. */
  firstTurn(protocol: Protocol): string;
  /** Works on the cursor's turn, and says where the machine should go next. */
  step(step: StepContext): Promise<Transition>;
  /** In an order that no later message disturbs, so that sequence numbers never move. */
  transcript(past: TranscriptContext): Promise<TranscriptItem[]>;
};

/** A node's own turn, with the outputs that its prompts refer to. */
export async function nodeAssignment(
  step: StepContext,
  id: string,
  turnOf?: (node: string) => string,
): Promise<Assignment> {
  const { platform, run, protocol, input, journal } = step;
  const needed = journal.entries.at(-1)?.type === "result" ? [] : sourcesOf(protocol, id);
  const recent = new Map(needed.map((node) => [node, recentResult(run, turnOf?.(node) ?? node)]));
  const unknown = needed.filter((node) => !recent.get(node));
  const sources = { input, ...(await readEndings(platform, run.id, unknown, turnOf)) };
  for (const [node, result] of recent) if (result) sources.outputs.set(node, result);
  return {
    agent: agentOf(protocol, id),
    task: () => assemble(protocol, id, sources),
    review: (task, answer) => assembleReview(protocol, id, sources, task, answer),
  };
}

/** The user's message is the prompt that the first turn was sent. */
export async function readOpening(storage: Storage, runId: string, turn: string): Promise<Content | undefined> {
  const opening = lastOf(await readEndPage(storage, runId, turn, "first"), "prompt");
  return opening && { text: opening.prompt, at: opening.at };
}
