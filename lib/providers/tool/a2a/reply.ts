import { type Message, type Part, type Task, TaskState } from "@a2a-js/sdk";
import { binaryPart, resourceLink } from "../wording.ts";
import { awaitsAuthorisation, ENDINGS, needsInput, stillWorking, toContinue } from "./wording.ts";

/** `isUnfinished` if the task waits for its caller. `hint` is for a model, and no part of the agent's answer. */
export type Reading = { text: string; isError: boolean; isUnfinished?: boolean; hint?: string };

const UNSUCCESSFUL = new Map([
  [TaskState.TASK_STATE_FAILED, ENDINGS.failed],
  [TaskState.TASK_STATE_CANCELED, ENDINGS.cancelled],
  [TaskState.TASK_STATE_REJECTED, ENDINGS.rejected],
]);

export function hasEnded({ status }: Task): boolean {
  return status !== undefined && (status.state === TaskState.TASK_STATE_COMPLETED || UNSUCCESSFUL.has(status.state));
}

export function readMessage({ parts, contextId }: Pick<Message, "parts" | "contextId">): Reading {
  return { text: textOf(parts), isError: false, ...(contextId && { hint: toContinue(contextId) }) };
}

/** For a task that has outlasted the call. */
export function readUnfinished({ id, status }: Task, seconds: number): Reading {
  const isWaiting = status?.state === TaskState.TASK_STATE_AUTH_REQUIRED;
  const cause = isWaiting ? `\n${awaitsAuthorisation(textOf(status.message?.parts ?? []))}` : "";
  return { text: stillWorking(id, seconds) + cause, isError: false, isUnfinished: true };
}

/** Undefined while the agent is at work, or waits for an authorisation, which someone gives it by other means. */
export function readTask({ id, contextId, status, artifacts }: Task): Reading | undefined {
  const said = status?.message?.parts ?? [];
  const made = artifacts.flatMap(({ parts }) => parts);
  switch (status?.state) {
    case TaskState.TASK_STATE_COMPLETED:
      return readMessage({ parts: made.length > 0 ? made : said, contextId });
    case TaskState.TASK_STATE_INPUT_REQUIRED:
      return { text: needsInput(id, textOf([...made, ...said])), isError: false, isUnfinished: true };
    default: {
      const ending = status && UNSUCCESSFUL.get(status.state);
      return ending ? { text: `${ending} ${textOf(said)}`.trim(), isError: true } : undefined;
    }
  }
}

function textOf(parts: Part[]): string {
  return parts.map(partText).filter(Boolean).join("\n");
}

function partText({ content, filename, mediaType }: Part): string {
  switch (content?.$case) {
    case "text":
      return content.value;
    case "data":
      return JSON.stringify(content.value);
    case "url":
      return resourceLink(filename || "a file", content.value);
    case "raw":
      return binaryPart("file", mediaType);
    default:
      return "";
  }
}
