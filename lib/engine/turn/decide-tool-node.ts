import { clip } from "../../base/phrases.ts";
import { OUTCOME_UNKNOWN } from "../../protocol/prompt/wording.ts";
import { toolFields } from "../../protocol/tool-fields.ts";
import { type EntryOf, lastOf } from "../../store/entries.ts";
import {
  afterFailure,
  attempt,
  type Decision,
  fail,
  failTimeout,
  failWith,
  record,
  recoverFrom,
  type Turn,
} from "./decision.ts";
import { latest, since } from "./exchange.ts";
import { checkApproval } from "./guards.ts";
import { type CallPosition, type Standing, stepFor } from "./request-plan.ts";
import { errorResult, planUses } from "./tool-plan.ts";

const MAX_ERROR_CHARACTERS = 2000;

/** What a tool node does next. It makes its call as an agent's is made, and so at most once unless that is safe. */
export function decideToolNode(turn: Turn): Decision {
  const { entries } = turn;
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
  if (!called) return record({ type: "called", values: turn.direct?.() ?? {} });
  const { tries, timeLeftMs } = attempt(turn);
  const source = lastOf(entries, "tools")?.tools[0]?.source;
  // Each call that a resume makes again is a new one.
  const position = { reply: 0, index: entries.filter(({ type }) => type === "tool_result").length };
  const uses = source && "connection" in source ? [{ ...position, source, arguments: called.values }] : [];
  const current = since(entries, ({ type }) => type === "tool_result");
  const checked = uses.map((use) => checkApproval(use, turn.agent.approve, current));
  for (const standing of checked) {
    if ("answer" in standing) return refuse(turn, position, standing);
    if (!("source" in standing)) return { ...stepFor(standing), tries, timeLeftMs };
  }
  const step = planUses(
    checked.filter((use) => "source" in use),
    current,
    owner,
  );
  if (timeLeftMs <= 0 && (!step || step.type === "claim")) return failTimeout(turn);
  return { ...(step ?? { type: "resolve_tools" }), tries, timeLeftMs };
}

/** The result closes the call, so that a resume asks again. */
function refuse(turn: Turn, position: CallPosition, { answer, by }: Extract<Standing, { answer: unknown }>): Decision {
  const [tool] = turn.agent.tools;
  const [code, message] = answer
    ? ["approval_rejected", `${by} rejected the call to ${tool}${answer.reason ? `: ${answer.reason}` : ""}`]
    : ["request_expired", `Nobody approved the call to ${tool} in time`];
  return {
    type: "record",
    entries: [errorResult(position, message), { type: "failure", code, message, round: turn.round }],
  };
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
