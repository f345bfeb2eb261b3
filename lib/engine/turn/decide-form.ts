import { fieldValues } from "../../protocol/field-values.ts";
import { afterFailure, type Decision, fail, record, type Turn } from "./decision.ts";
import { standingOf, stepFor } from "./request-plan.ts";

/** What a person node does next. After an expiry, a resume asks again. */
export function decideForm(turn: Turn): Decision {
  const { entries, agent } = turn;
  const last = entries.at(-1);
  if (last?.type === "result") return { type: "stop", outcome: "done" };
  if (last?.type === "failure") return afterFailure(turn, last);
  const position = { reply: 0, index: entries.filter(({ type }) => type === "failure").length };
  const standing = standingOf(entries, position, () => ({
    kind: "form",
    question: turn.task().prompt,
    fields: agent.output,
  }));
  if (!("answer" in standing)) return { ...stepFor(standing), tries: 0, timeLeftMs: 0 };
  if (!standing.answer) return fail(turn, "request_expired", "Nobody filled in the form in time");
  const fields = fieldValues(agent.output, standing.answer.fields);
  return fields.ok
    ? record({ type: "result", text: "", fields: fields.value, caveats: [] })
    : fail(turn, "fields_missing", fields.message);
}
