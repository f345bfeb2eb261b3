import { answerText, visibleJson } from "../../../protocol/answer-text.ts";
import { type Field, type Fields, isNested, outputSchema } from "../../../protocol/fields.ts";
import { outcomeOf, type PersonRequest } from "../../client/requests.ts";
import { timestamp } from "./quantities.ts";
import { hanging, styled, type Text } from "./text.ts";

export function formFields({ fields }: PersonRequest): Fields {
  return outputSchema.parse(fields ?? {});
}

/** Such as `euros (number, required)`. */
function fieldLabel(name: string, field: Field): string {
  const { type, enum: choices, required, description, properties, items } = field;
  const shape = isNested(field) ? `${type} of ${JSON.stringify(properties ?? items)}` : type;
  const facts = `${choices ? choices.join(" | ") : shape}, ${required ? "required" : "optional"}`;
  return `${name} (${facts})${description ? `: ${description}` : ""}`;
}

function stateText(request: PersonRequest): Text {
  const { state, answeredBy, createdAt, closedAt, expiresAt } = request;
  if (state === "open") {
    return styled("yellow", `open since ${timestamp(createdAt)}${expiresAt ? `, until ${timestamp(expiresAt)}` : ""}`);
  }
  const by = answeredBy ? ` by ${answeredBy.name}` : "";
  return styled(
    answeredBy ? "green" : "dim",
    `${outcomeOf(request)}${by} ${timestamp(closedAt ?? expiresAt ?? createdAt)}`,
  );
}

export function requestLines(request: PersonRequest): Text[] {
  const { id, kind, turn, protocol, runId, tool, arguments: given, question, answer } = request;
  const said = answer && answerText(answer);
  const lead = answer?.arguments ? "  Called instead with: " : kind === "approval" ? "  Reason: " : "  Answer: ";
  return [
    [styled("bold", id), `  ${kind} for ${turn} of ${protocol}, ${runId}  `, stateText(request)],
    ...(tool === null ? [] : [hanging("  Tool: ", tool), hanging("  Arguments: ", visibleJson(given))]),
    ...(question === null ? [] : [hanging("  Question: ", question)]),
    ...Object.entries(formFields(request)).map(([name, field]) => hanging("  Field: ", fieldLabel(name, field))),
    ...(said ? [hanging(lead, said)] : []),
  ];
}
