import type { Run, Schemas } from "./index.ts";

// How the command line and the console both speak of requests.

export type PersonRequest = Schemas["Request"];

/** Characters that can't be seen, that pass for a space, or that reorder their neighbours. */
const UNSEEN = /(?![ \n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;

/** Such a run goes on when it is answered, and a resume does nothing for it. */
export function needsAnswer({ status, error }: Pick<Run, "status" | "error">): boolean {
  return status === "paused" && error?.code === "needs_answer";
}

/** A node that can do nothing until a person answers is `pending` to the API. */
export function standingOf({ status, waiting }: { status: string; waiting?: number }): string {
  return status === "pending" && waiting ? "waiting" : status;
}

/** JSON in which every character shows, so that what a person approves is what they read. */
export function visibleJson(value: unknown): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, null, 2).replace(UNSEEN, (character) => character.split("").map(escaped).join(""));
}

/** In one word. */
export function outcomeOf({ state, answer }: PersonRequest): string {
  if (answer?.approved === undefined) return state;
  return answer.approved ? "approved" : "rejected";
}

/** What an answer says beyond yes or no. */
export function answerText({ text, reason, arguments: given, fields }: Schemas["Answer"]): string | undefined {
  const values = given ?? fields;
  return values ? visibleJson(values) : (text ?? reason);
}

/** What to tell a person whose answer came too late. */
export function alreadyClosed(request: PersonRequest): string {
  const { state, answeredBy } = request;
  const closed = state === "expired" ? "This request has expired" : "This request was withdrawn when its run ended";
  return `${answeredBy ? `Already ${outcomeOf(request)} by ${answeredBy.name}` : closed}; yours was not recorded`;
}
