import type { BoundTool } from "../../store/entries.ts";
import { toolError } from "./wording.ts";

// What a model is told of the people whom it waits for.

export const ASK_PERSON: BoundTool = {
  name: "ask_person",
  description:
    "Asks the person you work for one question, and waits for the answer. Use it only for what you can't find out or decide yourself.",
  inputSchema: {
    type: "object",
    properties: {
      question: { type: "string", description: "The whole question, with all that is needed to answer it" },
    },
    required: ["question"],
    additionalProperties: false,
  },
  source: { person: true },
};

export const QUESTION_EXPIRED = toolError("nobody answered in time. Go on without an answer.");

export const APPROVAL_EXPIRED = toolError("the tool was not run, because nobody approved this call in time.");

export function rejected(reason: string | undefined): string {
  return toolError(
    `the tool was not run, because a person rejected this call.${reason ? ` Their reason: ${reason}` : ""}`,
  );
}

export function argumentsChanged(given: Record<string, unknown>): string {
  return `A person changed this call's arguments before approving it. It was made with: ${JSON.stringify(given)}`;
}
