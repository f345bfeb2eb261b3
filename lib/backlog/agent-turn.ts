import type { Transition } from "../engine/strategy/cursor.ts";
import { nodeOfTurn } from "../engine/strategy/turns.ts";
import { workedMs } from "../engine/turn/exchange.ts";
import { OUTAGE_CODES } from "../engine/turn/retry.ts";
import { runTurn } from "../engine/turn/run-turn.ts";
import type { Finishing } from "../protocol/agent.ts";
import type { Assembled } from "../protocol/prompt/assemble.ts";
import type { Body } from "../store/body.ts";
import { lastOf } from "../store/entries.ts";
import type { StoryAttempt, StoryEventOf } from "../store/stories.ts";
import { readTree, writeTree } from "../store/trees.ts";
import { agentForRole } from "./agents.ts";
import type { BacklogStep } from "./context.ts";
import { draftAfter, filesOf } from "./file-tools.ts";
import type { AgentRole } from "./schema.ts";

/** Failures that the agent didn't cause. They pause the run, and count against none of the story's limits. */
const OUTAGES = new Set([...OUTAGE_CODES, "tool_missing"]);

export type AgentTask = {
  role: AgentRole;
  task(): Assembled;
  /** Without it the agent can only read. */
  finishing?: Finishing;
  draft: Body;
  timeoutSeconds: number;
  /** Absent for a triage, which has no story. */
  attempt?: StoryAttempt;
};

/** How a turn ended: with text, and perhaps a `finish`; or with a failure. */
export type TurnResult = { text: string; failure?: string } & Omit<StoryEventOf<"reported">, "type" | "role" | "turn">;

/** Works on the cursor's turn, which starts with a fresh context, until it ends or needs the state machine. */
export async function runAgentTurn(step: BacklogStep, assignment: AgentTask): Promise<TurnResult | Transition> {
  const { platform, backlog, journal } = step;
  const { role, task, finishing, timeoutSeconds } = assignment;
  const tree = await readTree(platform, assignment.draft);
  const agent = { ...agentForRole(backlog, role, nodeOfTurn(journal.turn)), finishing, timeoutSeconds };
  const transition = await runTurn(step, {
    agent,
    task,
    files: filesOf(platform, backlog.name, tree, finishing !== undefined),
  });
  if (transition.outcome === "work") return { outcome: step.cursor.outcome };
  if (transition.outcome !== "done" && transition.outcome !== "failed") return transition;

  const { entries } = journal;
  const failure = transition.outcome === "failed" ? lastOf(entries, "failure") : undefined;
  // If the very first call is refused, as for a mistyped model id, every story would fail the same way.
  const isMisconfigured = failure?.code === "provider_refused" && !lastOf(entries, "reply");
  if (failure && (OUTAGES.has(failure.code) || isMisconfigured)) return { outcome: "paused" };
  const { text = "", finish } = lastOf(entries, "result") ?? {};
  const draft = await writeTree(platform, backlog.name, draftAfter(tree, entries), assignment.draft);
  const withoutOutages = entries.filter((entry) => entry.type !== "fault" || !OUTAGES.has(entry.code));
  return { text, finish, failure: failure?.message, draft, workedMs: workedMs(withoutOutages) };
}
