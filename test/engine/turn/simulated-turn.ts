import fc from "fast-check";
import type { Assignment } from "../../../lib/engine/turn/assignment.ts";
import { type Decision, type DecisionContext, decide } from "../../../lib/engine/turn/decide.ts";
import type { CallPosition, ToolUse } from "../../../lib/engine/turn/tool-plan.ts";
import type { Dated, Entry } from "../../../lib/store/entries.ts";
import {
  assignmentOf,
  CALLS,
  type CallName,
  calling,
  criticWith,
  FINISHING,
  fault,
  reply,
  rowsField,
  TEXTS,
  TOOLS,
} from "./journals.ts";

// Carries out a turn's decisions as `runTurn` does, against a model and tools whose every response is generated.

/** Far more than the limits below allow, so a turn that gets here would never end. */
const MAX_DECISIONS = 1000;

/** One draw serves for whichever action comes next. Repeats in a list are weights. */
const responses = fc.record({
  fault: fc.constantFrom(...Array(12).fill(undefined), "transient", "transient", "blocked", "capped", "final"),
  text: fc.constantFrom(TEXTS.prose, TEXTS.prose, TEXTS.fields, TEXTS.empty),
  review: fc.constantFrom(TEXTS.rejection, TEXTS.rejection, TEXTS.approval, TEXTS.prose),
  isCutOff: fc.constantFrom(...Array(9).fill(false), true),
  calls: fc.array(fc.constantFrom("send", "send", ...(Object.keys(CALLS) as CallName[])), { maxLength: 3 }),
  tool: fc.constantFrom("works", "works", "fails", "down", "crash"),
  durationMs: fc.constantFrom(0, 100, 1000, 5000),
});
type Response = typeof responses extends fc.Arbitrary<infer Value> ? Value : never;

export const scenarios = fc.record({
  agent: fc.record({
    output: fc.constantFrom({}, rowsField(true), rowsField(false)),
    tools: fc.constantFrom(["box/*"], ["box/*"], []),
    finishing: fc.constantFrom(undefined, FINISHING, { ...FINISHING, ofStory: true }),
    maxIterations: fc.integer({ min: 1, max: 3 }),
    timeoutSeconds: fc.constantFrom(600, 600, 5),
    critic: fc.option(
      fc.tuple(fc.nat(2), fc.constantFrom("fail", "accept")).map((terms) => criticWith(...terms)),
      { nil: undefined, freq: 3 },
    ),
  }),
  isMeasured: fc.boolean(),
  resumes: fc.nat(2),
  /** Repeated without end, so a short one is a model or a server that never relents. */
  script: fc.array(responses, { minLength: 1, maxLength: 7 }),
});
type Scenario = typeof scenarios extends fc.Arbitrary<infer Value> ? Value : never;

type Step = { entries: readonly Dated[]; context: DecisionContext; decision: Decision };

export type SimulatedTurn = {
  scenario: Scenario;
  assignment: Assignment;
  steps: Step[];
  entries: readonly Dated[];
  /** Each call that reached a tool's server. */
  toolRuns: ToolUse[];
};

export function simulate(scenario: Scenario): SimulatedTurn {
  const { agent, isMeasured, resumes, script } = scenario;
  const assignment = assignmentOf(agent);
  const turn: SimulatedTurn = { scenario, assignment, steps: [], entries: [], toolRuns: [] };
  let context: DecisionContext = { epoch: 1, round: 0, now: 0, owner: "0", isMeasured };
  let draws = 0;
  let crashesLeft = 3;

  const draw = (): Response => script[draws++ % script.length];

  function append(...entries: Entry[]): void {
    const at = new Date(context.now).toISOString();
    turn.entries = [...turn.entries, ...entries.map((entry) => Object.freeze({ ...entry, at }))];
  }

  function newInvocation(changes: Partial<DecisionContext> = {}): void {
    context = { ...context, ...changes, owner: String(turn.steps.length) };
  }

  function faultOf(kind: Response["fault"], durationMs: number): ReturnType<typeof fault> {
    return fault(kind, { epoch: context.epoch, durationMs, waitMs: kind === "transient" ? 500 : 0 });
  }

  function answer({ reply, index }: CallPosition, { tool, durationMs } = draw()): void {
    append({ type: "tool_result", reply, index, text: tool, isError: tool !== "works", durationMs });
  }

  function callModel({ prompt, tools }: Extract<Decision, { type: "call" }>): Entry {
    const { fault: kind, text, review, isCutOff, calls, durationMs } = draw();
    if (kind) return faultOf(kind, durationMs);
    const said = prompt.role === "critic" ? review : text;
    const whole = tools.length > 0 && calls.length > 0 ? calling(...calls) : reply(said);
    return { ...whole, durationMs, ...(isCutOff && { finishReason: "length" }) };
  }

  /** A crash comes after the tools have acted, and loses the results that were not yet stored. */
  function useTools(uses: ToolUse[]): void {
    const drawn = uses.map((use) => ({ use, response: draw() }));
    const unreached = drawn.filter(({ response }) => isMeasured && response.tool === "down");
    const reached = drawn.filter((call) => !unreached.includes(call));
    turn.toolRuns.push(...reached.map(({ use }) => use));
    for (const { use, response } of reached.reverse()) {
      if (response.tool === "crash" && crashesLeft-- > 0) return void newInvocation();
      answer(use, response);
    }
    const retriedCalls = unreached.map(({ use }) => use.index);
    if (retriedCalls.length > 0) append({ ...faultOf("transient", 0), code: "tool_server_unavailable", retriedCalls });
  }

  function act(decision: Decision): void {
    switch (decision.type) {
      case "record":
        return void append(...decision.entries);
      case "resolve_tools": {
        const { fault: kind, durationMs } = draw();
        const tools = TOOLS.filter(({ name }) => name !== "finish" || agent.finishing);
        return void append(kind ? faultOf(kind, durationMs) : { type: "tools", tools });
      }
      case "call":
        return void append(callModel(decision));
      case "claim":
        for (const { reply, index } of decision.uses)
          append({ type: "tool_intent", reply, index, owner: context.owner });
        return;
      case "use":
        return void useTools(decision.uses);
      case "contested":
        for (const use of decision.uses) answer(use, { ...draw(), tool: "fails", durationMs: 0 });
        return;
      case "dataset":
      case "file":
        return void answer(decision.use);
      case "ask":
        return void answer(decision.question);
      case "wait":
        return void newInvocation({ now: context.now + decision.ms });
      case "stop": {
        const isRetry = decision.outcome === "failed" && !isMeasured;
        return void newInvocation({ epoch: context.epoch + 1, round: context.round + (isRetry ? 1 : 0) });
      }
    }
  }

  while (turn.steps.length < MAX_DECISIONS) {
    const decision = decide(turn.entries, assignment, context);
    turn.steps.push({ entries: turn.entries, context, decision });
    if (decision.type === "stop" && (decision.outcome === "done" || context.epoch > resumes)) return turn;
    act(decision);
  }
  throw new Error(`This turn does not end: ${JSON.stringify(scenario)}`);
}
