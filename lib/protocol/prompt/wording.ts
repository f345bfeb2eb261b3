// Every word that Consort adds to a message. A change here changes users' experiments, so golden files pin it.

import { quote } from "../../base/phrases.ts";
import type { Fields, Shape } from "../fields.ts";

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

export function labelWithId(label: string, id: string): string {
  return `${label} (${id})`;
}

export function senderHeading(name: string): string {
  return `[${name}]`;
}

export const ITEM = "The item to work on:";

/** Items count from 0, as `{{index}}` does. */
export function itemHeading(index: number): string {
  return `Item ${index}:`;
}

export function failedItem(index: number): string {
  return `Item ${index} failed, and has no output.`;
}

export function itemPlaceholder(path: string): string {
  return `<${path}>`;
}

export const FIELDS_LINE = "Structured fields: ";

/** Names only tools that every node with a dataset has. */
export function datasetCue(datasets: readonly string[], stage?: string): string {
  const [noun, pronoun] = datasets.length === 1 ? ["dataset", "it"] : ["datasets", "them"];
  const reading = `You have the ${noun} ${datasets.join(", ")}. Inspect ${pronoun} with describe_dataset and query.`;
  return stage === undefined
    ? `${reading} To change ${pronoun}, use transform, then accept_stage.`
    : `${reading} Your stage is ${stage}: write it with transform, and finish it with accept_stage.`;
}

/** A structured reply gets no template of nulls: a weak model would copy them wherever the schema allows null. */
export function outputFormat(fields: Fields, isStructured = false): string {
  if (!isStructured) return fieldRequest("End your reply with a fenced JSON block that holds these fields:", fields);
  const hasOptional = Object.values(fields).some(({ required }) => !required);
  return [
    "Reply with one JSON object and nothing else. It holds these fields:",
    ...fieldLines(fields),
    ...(hasOptional ? ["A field that is not required may be null."] : []),
  ].join("\n");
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

export const REPAIR_REVIEW = "Here is a review of an answer. Say what the reviewer decided:";

/** Asks only for the decision. The review is already the feedback, and a weak model would ramble in a string. */
export const REPAIR_FIELDS: Fields = {
  approved: {
    type: "boolean",
    required: true,
    description: "true only if the reviewer clearly accepts the answer, otherwise false",
  },
};

export const REVISION_ANSWER = "Your last answer:";
export const REVISION_FEEDBACK = "A reviewer sent it back with this feedback:";
export const REVISION_NO_FEEDBACK = "A reviewer sent it back without saying why.";
export const REVISION_REQUEST = "Write the whole answer again, revised, in any format asked for above.";

export const BRIEF_REQUEST =
  "Write one brief for these workers, who cannot see this message. Each will report back, and then you will answer.";

export function rosterLine(name: string, description = ""): string {
  return description.trim() === "" ? `- ${name}` : `- ${name}: ${description.trim()}`;
}

export const FAILURE = "Failed with this error:";
export const FINAL_BRIEF = "Your brief to the workers:";
export const FINAL_REVIEW = "The review, which is advice:";
export const FINAL_REQUEST = "The workers have finished. Give the final answer.";

export function askDescription(name: string, description = ""): string {
  return `Ask ${name} a question. ${description.trim()}`.trimEnd();
}

export const CONVERSATION = "The conversation so far:";
export const QUESTION = "The question for you to answer:";
export const MESSAGE_CUT = " [cut]";
export const EMPTY_REPLY = "[empty reply]";

export function messageHeading(from: string, to: string, state?: string): string {
  return state === undefined ? `[${from} to ${to}]` : `[${from} to ${to}: ${state}]`;
}

export function unanswered(name: string, state: "rejected" | "failed", reason: string): string {
  return `Your question to ${name} ${state === "rejected" ? "was rejected" : "failed"}. ${reason}`.trimEnd();
}

/** Added to a peer's reply when it moved a slot's HEAD, since the asker's view of that slot is then stale. */
export function headMoved(moves: readonly { slot: string; version: string }[]): string {
  const heads = moves.map(({ slot, version }) => `${slot} is now at ${version}`);
  return `[This peer changed the workspace: ${heads.join(", ")}]`;
}

const ANSWER_NOW = "Answer with what you have.";

export function noMoreQuestions(limit: number): string {
  return `The team has reached its limit on questions (${limit}). ${ANSWER_NOW}`;
}

export function nestedTooDeep(limit: number): string {
  return `Questions may be nested only ${limit} deep. ${ANSWER_NOW}`;
}

export function outOfTime(seconds: number): string {
  return `The conversation has reached its time limit (${seconds} s). ${ANSWER_NOW}`;
}

export const NO_LONGER_A_PEER = `You are no longer connected to this peer. ${ANSWER_NOW}`;

// Not every provider can flag a tool result as an error, so the text says so.
export function toolError(text: string): string {
  return `Error: ${text.trim() === "" ? "the tool failed without saying why." : text}`;
}

export function unknownTool(name: string, known: readonly string[]): string {
  const choice = known.length > 0 ? `The tools are: ${known.join(", ")}.` : "You have no tools.";
  return toolError(`there is no tool ${quote(name)}. ${choice}`);
}

export function badArguments(reason: string): string {
  return toolError(`the tool was not run, because its arguments are not valid: ${reason}`);
}

export const ARGUMENTS_CUT_OFF = toolError("the tool was not run, because the token limit cut its arguments off.");

export function tooManyCalls(limit: number): string {
  return toolError(`the tool was not run, because one reply may make at most ${limit} tool calls.`);
}

export function withheld(maxIterations: number): string {
  return toolError(`the tool was not run, because you have used up your ${maxIterations} rounds of tool calls.`);
}

export const NO_MORE_PEERS = toolError(`the question was not passed on, because you may ask no more. ${ANSWER_NOW}`);

export function inexactNumber(path: string): string {
  return badArguments(
    `the number at ${quote(path)} has more digits than can be passed on exactly. Send it as a string.`,
  );
}

export const HALF_A_CHARACTER = badArguments("they hold half of a surrogate pair. Send the whole character.");

export const OUTCOME_UNKNOWN = toolError(
  "this call was interrupted. It may or may not have taken effect, and it was not repeated.",
);

export function resultCut(shownBytes: number, totalBytes: number): string {
  return `[cut: these are the first ${shownBytes} of ${totalBytes} bytes]`;
}

export const CONVERSATION_PLACEHOLDER = "<opening message, and a block like this for each later one>";

export function questionPlaceholder(label: string): string {
  return `<question of "${label}">`;
}

export function briefPlaceholder(label: string): string {
  return `<brief of "${label}">`;
}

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
  const template = Object.keys(fields)
    .map((name) => `"${name}": null`)
    .join(", ");
  return [
    request,
    ...fieldLines(fields),
    "Replace each null with the value. Only a field that is not required may stay null.",
    "```json",
    `{${template}}`,
    "```",
  ].join("\n");
}

function fieldLines(fields: Fields): string[] {
  return Object.entries(fields).flatMap(([name, field]) => shapeLines(name, field, field.required));
}

function shapeLines(name: string, shape: Shape, required: boolean): string[] {
  const { type, enum: values, description, properties = {}, items } = shape;
  const traits: string[] = [type];
  if (required) traits.push("required");
  if (values) traits.push(`one of ${values.map((value) => JSON.stringify(value)).join(", ")}`);
  const inner = items ? shapeLines("each item", items, false) : fieldLines(properties);
  return [
    `- ${name} (${traits.join(", ")})${description ? `: ${description}` : ""}`,
    ...inner.map((line) => `  ${line}`),
  ];
}
