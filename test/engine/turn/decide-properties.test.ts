import fc from "fast-check";
import { expect, test } from "vitest";
import { decide } from "../../../lib/engine/turn/decide.ts";
import { MAX_TRIES } from "../../../lib/engine/turn/retry.ts";
import { resumedAfterBlock } from "../../../lib/protocol/prompt/finish-wording.ts";
import { type Entry, type EntryOf, entrySchema, lastOf } from "../../../lib/store/entries.ts";
import { type SimulatedTurn, scenarios, simulate } from "./simulated-turn.ts";

// Simulating is the costly part, so every property reads the same turns.
const TURNS = fc.sample(scenarios, { seed: 1601, numRuns: 300 }).map(simulate);

function forAnyTurn(check: (turn: SimulatedTurn) => void, turns = TURNS): void {
  for (const turn of turns) {
    try {
      check(turn);
    } catch (cause) {
      throw new Error(`It fails for simulate(${JSON.stringify(turn.scenario)})`, { cause });
    }
  }
}

function ofType<Type extends Entry["type"]>(entries: readonly Entry[], type: Type): EntryOf<Type>[] {
  return entries.filter((entry): entry is EntryOf<Type> => entry.type === type);
}

/** The stretches of a journal between the entries that `isBoundary` picks. */
function split(entries: readonly Entry[], isBoundary: (entry: Entry) => boolean): Entry[][] {
  const stretches: Entry[][] = [[]];
  for (const entry of entries) {
    if (isBoundary(entry)) stretches.unshift([]);
    else stretches[0].push(entry);
  }
  return stretches;
}

const nameOf = ({ reply, index }: { reply: number; index: number }): string => `${reply}/${index}`;

test("every turn comes to a stop, and those simulated here meet every kind of decision", () => {
  const seen = new Set<string>();
  forAnyTurn(({ steps }) => {
    for (const { decision } of steps) seen.add(decision.type === "stop" ? decision.outcome : decision.type);
  });
  const actions = ["record", "resolve_tools", "call", "claim", "use", "contested", "dataset", "file", "ask", "wait"];
  expect(seen).toEqual(new Set([...actions, "done", "failed", "outage", "paused", "capped"]));
});

test("a journal that was stored and read back gives the same decision", () => {
  forAnyTurn(
    ({ assignment, steps, entries }) => {
      const stored = entries.map(({ at, ...entry }) => ({
        ...entrySchema.parse(JSON.parse(JSON.stringify(entry))),
        at,
      }));
      // Last step first, so that nothing remembered from an earlier decision could help.
      const again = steps
        .toReversed()
        .map((step) => decide(stored.slice(0, step.entries.length), assignment, step.context));
      expect(again.reverse()).toEqual(steps.map(({ decision }) => decision));
    },
    TURNS.slice(0, 60),
  );
});

test("a finished turn has one result, its last entry, and no resume reopens it", () => {
  forAnyTurn(({ assignment, steps, entries }) => {
    const { context, decision } = steps.at(-1);
    const isDone = decision.outcome === "done";
    expect(ofType(entries, "result")).toEqual(isDone ? [entries.at(-1)] : []);
    if (isDone) expect(decide(entries, assignment, { ...context, epoch: 9, round: 9 })).toEqual(decision);
  });
});

test("a stopped turn stays stopped until it is resumed, whoever looks and however late", () => {
  forAnyTurn(({ assignment, steps }) => {
    for (const { entries, context, decision } of steps.filter((step) => step.decision.type === "stop")) {
      expect(decide(entries, assignment, { ...context, owner: "another", now: 1e12 })).toEqual(decision);
    }
  });
});

test("a tool that is not repeatable is run at most once for a call, through crashes, outages and resumes", () => {
  forAnyTurn(({ toolRuns }) => {
    const runs = toolRuns.filter(({ source }) => !source.repeatable).map(nameOf);
    expect(runs).toEqual([...new Set(runs)]);
  });
});

test("a tool is run only by an invocation whose intent is in the journal", () => {
  forAnyTurn(({ steps }) => {
    for (const { entries, context, decision } of steps) {
      if (decision.type !== "use") continue;
      const own = ofType(entries, "tool_intent").filter(({ owner }) => owner === context.owner);
      expect(own.map(nameOf)).toEqual(expect.arrayContaining(decision.uses.map(nameOf)));
    }
  });
});

test("every tool call has exactly one result before the model is called again or the turn is done", () => {
  forAnyTurn(({ steps }) => {
    for (const { entries, decision } of steps) {
      if (decision.type !== "call" && decision.outcome !== "done") continue;
      const calls = ofType(entries, "reply").flatMap(({ toolCalls = [] }, n) =>
        toolCalls.map((_, index) => nameOf({ reply: n + 1, index })),
      );
      expect(ofType(entries, "tool_result").map(nameOf).sort()).toEqual(calls.sort());
    }
  });
});

test("tools run for at most maxIterations replies of an attempt, and one more reply may call finish", () => {
  forAnyTurn(({ assignment: { agent }, entries }) => {
    const opensAttempt = (entry: Entry) => entry.type === "prompt" && entry.role === "agent" && !entry.continues;
    for (const attempt of split(entries, opensAttempt)) {
      const ran = new Set(ofType(attempt, "tool_intent").map(({ reply }) => reply));
      const asked = ofType(attempt, "reply").filter(({ toolCalls }) => toolCalls);
      expect(ran.size).toBeLessThanOrEqual(agent.maxIterations);
      expect(asked.length).toBeLessThanOrEqual(agent.maxIterations + (agent.finishing ? 1 : 0));
    }
  });
});

test("nothing is tried more than eight times in a row, nor before its wait is over", () => {
  forAnyTurn(({ steps, entries }) => {
    for (const stretch of split(entries, ({ type }) => type !== "fault" && type !== "tool_intent")) {
      expect(ofType(stretch, "fault").filter(({ kind }) => kind === "transient").length).toBeLessThanOrEqual(MAX_TRIES);
    }
    for (const { entries: before, context, decision } of steps) {
      const last = before.at(-1);
      if (last?.type !== "fault" || !("tries" in decision)) continue;
      expect(context.now).toBeGreaterThanOrEqual(Date.parse(last.at) + last.waitMs);
    }
  });
});

test("no work begins without time left, and none is given more than timeoutSeconds", () => {
  forAnyTurn(({ assignment, steps }) => {
    for (const { decision } of steps) {
      if (!("timeLeftMs" in decision) || decision.type === "use" || decision.type === "contested") continue;
      expect(decision.timeLeftMs).toBeGreaterThan(0);
      expect(decision.timeLeftMs).toBeLessThanOrEqual(assignment.agent.timeoutSeconds * 1000);
    }
  });
});

test("an answer is revised at most maxRevisions times, and as often again after each resume", () => {
  forAnyTurn(({ assignment: { agent }, entries }) => {
    const isExhausted = (entry: Entry) => entry.type === "failure" && entry.code === "critic_rejected";
    for (const allowance of split(entries, isExhausted)) {
      const attempts = ofType(allowance, "prompt").filter(({ role, continues }) => role === "agent" && !continues);
      expect(attempts.length).toBeLessThanOrEqual(1 + (agent.critic?.maxRevisions ?? 0));
    }
  });
});

test("a result passes a critic only if it was approved, is parked, or is marked as forced under onExhausted: accept", () => {
  forAnyTurn(({ assignment: { agent }, entries }) => {
    const result = lastOf(entries, "result");
    if (!result || !agent.critic || result.finish?.status === "awaiting_operator") return;
    if (result.critic?.forced) expect([agent.critic.onExhausted, result.critic.approved]).toEqual(["accept", null]);
    else expect([entries.at(-2).approved, lastOf(entries, "answer").text]).toEqual([true, result.text]);
  });
});

test("a result never lacks a required field", () => {
  forAnyTurn(({ assignment: { agent }, entries }) => {
    const result = lastOf(entries, "result");
    if (result && agent.output.rows?.required) expect(result.fields).toEqual({ rows: 3 });
  });
});

test("only the agent is offered tools: never its critic, nor an extraction call", () => {
  forAnyTurn(({ steps }) => {
    const others = steps.filter(({ decision }) => decision.type === "call" && decision.prompt.role !== "agent");
    expect(others.flatMap(({ decision }) => decision.tools)).toEqual([]);
  });
});

test("a blocked agent is told of a resume only after its block has paused the run", () => {
  forAnyTurn(({ entries }) => {
    for (const stretch of split(entries, ({ type }) => type === "reply")) {
      if (!ofType(stretch, "tool_result").some(({ text }) => text === resumedAfterBlock(undefined))) continue;
      expect(ofType(stretch, "fault").map(({ code }) => code)).toContain("agent_blocked");
    }
  });
});

test("in a measured run an outage never counts as the agent's failure, and in any other it always does", () => {
  forAnyTurn(({ scenario: { isMeasured }, steps }) => {
    for (const { entries, decision } of steps) {
      if (decision.outcome !== "failed" && decision.outcome !== "outage") continue;
      const wasOutage = entries.at(-2).kind === "transient";
      expect(decision.outcome).toBe(isMeasured && wasOutage ? "outage" : "failed");
    }
  });
});
