import { clip } from "../../base/phrases.ts";
import { PromptTooLargeError } from "../../protocol/prompt/assemble.ts";
import { OUTCOME_UNKNOWN } from "../../protocol/prompt/wording.ts";
import { toolFields } from "../../protocol/tool-fields.ts";
import { type Dated, type EntryOf, lastOf } from "../../store/entries.ts";
import type { Assignment } from "./assignment.ts";
import {
  afterFailure,
  attempt,
  type Decision,
  type DecisionContext,
  fail,
  failTimeout,
  failWith,
  record,
  recoverFrom,
  type Turn,
} from "./decision.ts";
import { latest, since } from "./exchange.ts";
import { planUses } from "./tool-plan.ts";

const MAX_ERROR_CHARACTERS = 2000;

/** What a tool node does next. It makes its call as an agent's is made, and so at most once unless that is safe. */
export function decideToolNode(entries: readonly Dated[], assignment: Assignment, context: DecisionContext): Decision {
  const turn = { ...assignment, ...context, entries };
  const last = entries.at(-1);
  switch (last?.type) {
    case "result":
      return { type: "stop", outcome: "done" };
    case "failure":
      return afterFailure(turn, last);
    case "fault":
      return recoverFrom(turn, last, call) ?? failWith(turn, last);
    case "tool_result":
      return afterResult(turn, last);
    case "reopened":
      // The call had its effect, and making it again would not mend the declaration of its fields.
      return latest(entries, "failure").code === "fields_missing"
        ? afterResult(turn, latest(entries, "tool_result"))
        : call(turn);
    default:
      return call(turn);
  }
}

function call(turn: Turn): Decision {
  const { entries, owner } = turn;
  const called = lastOf(entries, "called");
  if (!called) return recordArguments(turn);
  const { tries, timeLeftMs } = attempt(turn);
  const source = lastOf(entries, "tools")?.tools[0]?.source;
  // Each call that a resume makes again is a new one.
  const position = { reply: 0, index: entries.filter(({ type }) => type === "tool_result").length };
  const uses = source && "connection" in source ? [{ ...position, source, arguments: called.values }] : [];
  const step = planUses(
    uses,
    since(entries, ({ type }) => type === "tool_result"),
    owner,
  );
  if (timeLeftMs <= 0 && (!step || step.type === "claim")) return failTimeout(turn);
  return { ...(step ?? { type: "resolve_tools" }), tries, timeLeftMs };
}

function recordArguments(turn: Turn): Decision {
  try {
    return record({ type: "called", values: turn.direct?.() ?? {} });
  } catch (error) {
    if (error instanceof PromptTooLargeError) return fail(turn, "prompt_too_large", error.message);
    throw error;
  }
}

function afterResult(turn: Turn, { text, isError }: EntryOf<"tool_result">): Decision {
  const [tool] = turn.agent.tools;
  if (isError && text === OUTCOME_UNKNOWN) {
    const message = `The call to ${tool} was cut short, and may have taken effect. Find out before you resume, which calls it again`;
    return fail(turn, "tool_outcome_unknown", message);
  }
  if (isError) return fail(turn, "tool_failed", `${tool}: ${clip(text, MAX_ERROR_CHARACTERS)}`);
  const fields = toolFields(turn.agent.output, text);
  if (!fields.ok) return fail(turn, "fields_missing", `The result of ${tool} doesn't fit output: ${fields.message}`);
  return record({ type: "result", text, fields: fields.value, caveats: [] });
}
