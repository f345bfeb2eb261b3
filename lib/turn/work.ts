import type { Platform } from "../platform/platform.ts";
import type { Entry } from "../store/entries.ts";
import { appendPage, type Journal } from "../store/journal.ts";
import type { RunRecord } from "../store/runs.ts";
import { makeCall } from "./call.ts";
import { type Assignment, type Decision, decide } from "./decide.ts";
import { MAX_CALL_MS } from "./retry.ts";
import { whileCurrent } from "./watch.ts";

/** The Lambda that is doing the work. The gate makes the critics' calls, and the turn Lambda all others. */
export type Invocation = { task: "turn" | "gate"; remainingMs(): number };

export type TurnOutcome =
  { outcome: "done" | "failed" | "paused" | "stopped" | "work" | "review" } | { outcome: "wait"; waitSeconds: number };

/** Time to store a reply that arrives at the last moment. */
const STORE_MARGIN_MS = 20_000;

/** Carries a turn on from wherever its journal ends, until it needs the state machine. */
export function workTurn(
  platform: Platform,
  run: RunRecord,
  journal: Journal,
  assignment: Assignment,
  invocation: Invocation,
): Promise<TurnOutcome> {
  /** Stores `fact` with all that follows from it, as one page, and gives the first decision that needs more than that. */
  async function advance(fact?: Entry): Promise<Exclude<Decision, { type: "record" }>> {
    const moment = { epoch: run.epoch, round: run.round, now: Date.now() };
    const at = new Date(moment.now).toISOString();
    const page = fact ? [fact] : [];
    const next = (): Decision => decide([...journal.entries, ...page.map((e) => ({ ...e, at }))], assignment, moment);
    let decision = next();
    for (; decision.type === "record"; decision = next()) page.push(decision.entry);

    const known = journal.entries.length;
    if (page.length === 0 || (await appendPage(platform, journal, page))) return decision;
    // Another delivery of this turn wrote first. Its history stands, but if it still lacks a reply, this one serves.
    const stillWanted = fact?.type === "reply" && journal.entries.slice(known).every((entry) => entry.type === "fault");
    return advance(stillWanted ? fact : undefined);
  }

  return whileCurrent(platform, run, async (stopped) => {
    let decision = await advance();
    for (let calls = 0; decision.type === "call"; calls++) {
      const task = decision.prompt.role === "critic" ? "gate" : "turn";
      const hasTime = invocation.remainingMs() >= Math.min(decision.timeLeftMs, MAX_CALL_MS) + STORE_MARGIN_MS;
      if (task !== invocation.task || (calls > 0 && !hasTime)) return { outcome: task === "gate" ? "review" : "work" };
      const fact = stopped.aborted ? undefined : await makeCall(platform, run, assignment.agent, decision, stopped);
      if (!fact) return { outcome: "stopped" };
      decision = await advance(fact);
    }
    if (decision.type === "wait") return { outcome: "wait", waitSeconds: Math.ceil(decision.ms / 1000) };
    return { outcome: decision.outcome };
  });
}
