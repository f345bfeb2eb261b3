import { clip } from "../../base/phrases.ts";
import { isRepairable, readVerdict, type Verdict, withholdsApproval } from "../../protocol/prompt/critic.ts";
import type { EntryOf } from "../../store/entries.ts";
import { callProblems, cutOff, type Extraction } from "./answers.ts";

const QUOTE_LENGTH = 1000;

export function quoteReview(text: string): string {
  return JSON.stringify(clip(text, QUOTE_LENGTH));
}

/** A review that was cut off may not have reached its objection, so it is never repaired. */
export function mayRepair(review: EntryOf<"reply">): boolean {
  return cutOff(review) === undefined && isRepairable(review.text);
}

/** The verdict that a repair call read out of a review, whose text is then the feedback. It never overrules one. */
export function repairedVerdict(review: EntryOf<"reply">, repair: Extraction): Verdict | undefined {
  const verdict = repair.type === "reply" ? readVerdict(repair.text) : undefined;
  if (!verdict || (verdict.approved && withholdsApproval(review.text))) return undefined;
  return { approved: verdict.approved, feedback: review.text.trim() };
}

export function unreadableMessage(review: EntryOf<"reply">, repair?: Extraction): string {
  const how = cutOff(review);
  const cause = how ? `was cut off before its verdict, ${how}` : "has no readable verdict";
  const message = `The critic's reply ${cause}: ${quoteReview(review.text)}`;
  return repair
    ? [`${message}. A second call could not read one from it.`, ...callProblems(repair)].join(" ")
    : message;
}
