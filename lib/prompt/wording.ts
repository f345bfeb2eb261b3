// Every word that Consort adds to a prompt. A change here changes users' experiments, so golden files pin it.
import type { Field, Fields } from "../protocol/fields.ts";

export type FenceName = "UPSTREAM_OUTPUT" | "INPUT" | "TASK";

export function fenceOpening(name: FenceName): string {
  return `<<<${name}>>>`;
}

export function fenceClosing(name: FenceName): string {
  return `<<</${name}>>>`;
}

export function removedDelimiter(name: string): string {
  return `[removed delimiter: ${name}]`;
}

export function senderHeading(label: string, id?: string): string {
  return id === undefined ? `[${label}]` : `[${label} (${id})]`;
}

export const FIELDS_LINE = "Structured fields: ";

export function outputFormat(fields: Fields): string {
  return fieldRequest("End your reply with a fenced JSON block that holds these fields:", fields);
}

export const EXTRACTION_TEXT = "Here is a text:";

export function extractionFormat(fields: Fields): string {
  const request = "Take these fields from the text, inventing nothing, and reply with a fenced JSON block alone:";
  return fieldRequest(request, fields);
}

export const REVIEW_TASK = "The task:";
export const REVIEW_ANSWER = "The answer to review:";
export const REVIEW_ANSWER_WITH_FIELDS =
  "The answer to review (its JSON block has been read, and is shown as structured fields):";

export const VERDICT_FIELDS: Fields = {
  approved: { type: "boolean", required: true, description: "true to accept the answer, false to send it back" },
  feedback: { type: "string", required: false, description: "what must change, if you send it back" },
};

export const REVISION_ANSWER = "Your last answer:";
export const REVISION_FEEDBACK = "A reviewer sent it back with this feedback:";
export const REVISION_NO_FEEDBACK = "A reviewer sent it back without saying why.";
export const REVISION_REQUEST = "Write the whole answer again, revised, in any format asked for above.";

export function outputPlaceholder(label: string): string {
  return `<output of "${label}">`;
}

export function fieldPlaceholder(field: string, label: string): string {
  return `<${field} of "${label}">`;
}

export function inputPlaceholder(name: string): string {
  return `<input "${name}">`;
}

function fieldRequest(request: string, fields: Fields): string {
  const entries = Object.entries(fields);
  const template = entries.map(([name]) => `"${name}": null`).join(", ");
  return [
    request,
    ...entries.map(([name, field]) => fieldLine(name, field)),
    "Replace each null with the value. Only a field that is not required may stay null.",
    "```json",
    `{${template}}`,
    "```",
  ].join("\n");
}

function fieldLine(name: string, { type, enum: values, required, description }: Field): string {
  const traits: string[] = [type];
  if (required) traits.push("required");
  if (values) traits.push(`one of ${values.map((value) => JSON.stringify(value)).join(", ")}`);
  return `- ${name} (${traits.join(", ")})${description ? `: ${description}` : ""}`;
}
