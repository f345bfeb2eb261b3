import { randomBytes } from "node:crypto";
import type { DataEngine } from "../../data/workspace/engine.ts";
import type { Dated, Entry } from "../../store/entries.ts";
import { isMeasured } from "../../store/run-traits.ts";
import { getRunRecord } from "../../store/runs.ts";
import type { Assignment, TurnOutcome } from "./assignment.ts";
import { makeCall } from "./call.ts";
import type { TurnContext } from "./context.ts";
import { useDatasetTool } from "./dataset-calls.ts";
import { decide } from "./decide.ts";
import type { Decision } from "./decision.ts";
import { recorder } from "./recorder.ts";
import { collectAnswers, makeRequests } from "./requests.ts";
import { resolveTools } from "./resolve-tools.ts";
import { MAX_CALL_MS } from "./retry.ts";
import { askPeer, awaitOwner, useFileTool, useTools } from "./tool-calls.ts";
import { endToolSessions } from "./tool-sessions.ts";
import { whileCurrent } from "./watch.ts";

/** Which Lambda this is: `gate` makes critics' calls, `data` has DuckDB and QuickJS, and `turn` does the rest. */
export type Invocation = { task: "turn" | "gate" | "data"; engine?: DataEngine; remainingMs(): number };

export type TaskContext = Pick<
  TurnContext,
  "platform" | "run" | "journal" | "capUsd" | "childCaps" | "answers" | "workspace"
> & {
  invocation: Invocation;
};

const OUTCOME_FOR = { turn: "work", gate: "review", data: "data" } as const;

/** Time to store a reply that arrives at the last moment. */
const STORE_MARGIN_MS = 20_000;

/** Continues a turn from the end of its journal, until it needs the state machine. */
export function runTurn({ invocation, ...shared }: TaskContext, assignment: Assignment): Promise<TurnOutcome> {
  const { platform, run, journal } = shared;
  const owner = randomBytes(6).toString("hex");
  const decisionContext = {
    epoch: run.epoch,
    round: run.round,
    owner,
    note: run.resumeNote,
    isMeasured: isMeasured(run),
  };
  const next = (entries: readonly Dated[]): Decision =>
    decide(entries, assignment, { ...decisionContext, now: Date.now() });
  const record = recorder(platform, journal, next);

  return whileCurrent(platform, run, async (stopped) => {
    const context: TurnContext = { ...shared, ...assignment, engine: invocation.engine, stopped, record };
    for (let isFirstAction = true; !stopped.aborted; ) {
      const decision = next(journal.entries);
      const outcome = requiredHandoff(decision, invocation, isFirstAction) ?? (await act(context, decision, owner));
      if (outcome) return endSessionsIfOver(context, invocation, outcome);
      isFirstAction &&= decision.type === "record";
    }
    return endSessionsIfOver(context, invocation, { outcome: "stopped" });
  });
}

/** Ends the turn's MCP sessions if it is over. They outlast a wait, a pause, a handover and a shutdown. */
async function endSessionsIfOver(
  context: TurnContext,
  { task }: Invocation,
  result: TurnOutcome,
): Promise<TurnOutcome> {
  const { platform, run, journal, peers } = context;
  const isCutShort = result.outcome === "stopped" || result.outcome === "capped";
  // The turns that wait for this peer's answer end with it.
  const endsAskers = isCutShort && peers !== undefined;
  const isOver = isCutShort || result.outcome === "done" || result.outcome === "failed";
  if (!isOver || !(endsAskers || journal.entries.some((entry) => entry.type === "tool_intent"))) return result;
  // The data Lambda can read no connection. The turn Lambda will come to the same outcome.
  if (task === "data") return { outcome: "work" };
  if (result.outcome === "stopped" && (await getRunRecord(platform, run.id))?.status !== "cancelled") return result;
  await endToolSessions(platform, run.id, endsAskers ? undefined : journal.turn);
  return result;
}

/**
 * Returns to the state machine if the next action belongs to another Lambda, or might outlast this one. A new invocation
 * always runs one action, so the turn can't stall.
 */
function requiredHandoff(decision: Decision, invocation: Invocation, isFirstAction: boolean): TurnOutcome | undefined {
  // Calls that are claimed must be made by the invocation that claimed them.
  if (!("timeLeftMs" in decision) || decision.type === "use") return undefined;
  const isReview = decision.type === "call" && decision.prompt.role === "critic";
  const task = isReview ? "gate" : decision.type === "dataset" ? "data" : "turn";
  const hasTime = invocation.remainingMs() >= Math.min(decision.timeLeftMs, MAX_CALL_MS) + STORE_MARGIN_MS;
  if (task === invocation.task && (isFirstAction || hasTime)) return undefined;
  return { outcome: OUTCOME_FOR[task] };
}

/** Undefined means that the journal has grown, and the turn goes on. */
async function act(context: TurnContext, decision: Decision, owner: string): Promise<TurnOutcome | undefined> {
  switch (decision.type) {
    case "record":
      return void (await context.record());
    case "resolve_tools":
      return resolveTools(context, decision);
    case "call":
      return makeCall(context, decision);
    case "claim": {
      const intents = decision.uses.map(({ reply, index }): Entry => ({ type: "tool_intent", reply, index, owner }));
      return void (await context.record(...intents));
    }
    case "use":
      return useTools(context, decision);
    case "contested":
      return awaitOwner(context, decision.uses, decision.claimedAt);
    case "dataset":
      return useDatasetTool(context, decision.use, decision.timeLeftMs);
    case "file":
      return useFileTool(context, decision.use);
    case "ask":
      return askPeer(context, decision.question);
    case "request":
      return makeRequests(context, decision.asks);
    case "await":
      return collectAnswers(context, decision.requests);
    case "wait":
      return { outcome: "wait", waitSeconds: Math.ceil(decision.ms / 1000) };
    case "stop":
      return { outcome: decision.outcome };
  }
}
