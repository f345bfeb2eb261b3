// What Consort tells an agent about ending its work. Golden files pin it.

const STATUSES = {
  done: "- done: nothing is left to do.",
  parked:
    "- awaiting_operator: your share is finished, and what is left only a person can do, such as buying a domain, " +
    "publishing a DNS record or granting a key. Do all that you can first. Then list what is owed in actions, one " +
    "instruction to each. Never choose blocked for such a step, and never call the work done while one is owed.",
  blocked: "- blocked: you can't go on, and the summary says why.",
};

export function statusGuide(mayPark: boolean): string {
  return [STATUSES.done, ...(mayPark ? [STATUSES.parked] : []), STATUSES.blocked].join("\n");
}

export const NODE_FINISH =
  "You may end by calling finish, with your whole answer as its summary and one of these statuses:";
export const STORY_FINISH = "End by calling finish, with a summary of what you did and one of these statuses:";
export const STORY_EXTRAS =
  "List in deferred any fault that you saw and left because it lies outside this story. " +
  "Set reviewRecommended if the work needs a further look.";

export const TOOL = "Ends your work and says how it went. Call it once, last.";
export const ARGUMENTS = {
  summary: "What you did, or why you are blocked",
  actions: "With awaiting_operator: what a person must do, one instruction to each",
  deferred: "Faults that you left for later, one to each",
  reviewRecommended: "Whether the work needs a further look",
};

const SHAPE = '["First instruction", "Second instruction"]';

export const NOT_AN_OBJECT = "they are not a JSON object";
export const NO_SUMMARY = "summary must be text";
export const NO_REASON = "summary must say why you are blocked";
export const BAD_RECOMMENDATION = "reviewRecommended must be true or false";
export const NO_ACTIONS = `awaiting_operator needs at least one action, as in "actions": ${SHAPE}`;
export const PARKING_IS_OFF = "awaiting_operator is not allowed here; the status must be done or blocked";
export const CALLED_TWICE = "finish may be called only once";

export function badStatus(mayPark: boolean): string {
  return `status must be ${mayPark ? "done, awaiting_operator" : "done"} or blocked`;
}

export function notAList(name: string, kind: string): string {
  return `${name} is ${kind}, and must be a list of texts, such as ${SHAPE}`;
}

export function nestedItem(name: string, index: number, kind: string): string {
  return `${name}[${index}] is ${kind}, and must be plain text, as in ${SHAPE}`;
}

export function listTooLong(name: string, items: number, length: number): string {
  return `${name} may hold ${items} texts of ${length} characters each at most`;
}

export function notFinished(tool: string): string {
  return `nothing was recorded, because a call of ${tool} failed in the same reply. Read its result, then call finish again.`;
}

export const ONLY_FINISH_LEFT = "[You have used up your tool calls. Only finish will still run: call it now.]";

export const FINISHED = "Recorded.";

export function resumedAfterBlock(note: string | undefined): string {
  const lead = "The run stopped because you were blocked, and has been taken up again. Try once more.";
  return note === undefined ? lead : `${lead} A person left this note:\n${note}`;
}
