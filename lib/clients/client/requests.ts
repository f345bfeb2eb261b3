import type { Run, Schemas } from "./index.ts";

// How the command line and the console both speak of requests.

export type PersonRequest = Schemas["Request"];

/** Such a run goes on when it is answered, and a resume does nothing for it. */
export function needsAnswer({ status, error }: Pick<Run, "status" | "error">): boolean {
  return status === "paused" && error?.code === "needs_answer";
}

/** A node that can do nothing until a person answers is `pending` to the API. */
export function standingOf({ status, waiting }: { status: string; waiting?: number }): string {
  return status === "pending" && waiting ? "waiting" : status;
}

/** In one word. */
export function outcomeOf({ state, answer }: PersonRequest): string {
  if (answer?.approved === undefined) return state;
  return answer.approved ? "approved" : "rejected";
}

/** What to tell a person whose answer came too late. */
export function alreadyClosed(request: PersonRequest): string {
  const { state, answeredBy } = request;
  const closed = state === "expired" ? "This request has expired" : "This request was withdrawn when its run ended";
  return `${answeredBy ? `Already ${outcomeOf(request)} by ${answeredBy.name}` : closed}; yours was not recorded`;
}
