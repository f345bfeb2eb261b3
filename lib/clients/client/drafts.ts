import type { RunEvent } from "./index.ts";
import { nodeOfTurn, placeText } from "./turns.ts";

/** What a turn has written so far. It may yet be withdrawn, so it is never shown as the answer. */
export type Draft = { turn: string; text: string; isAnswer: boolean; scripted: boolean; isFinished: boolean };

/** A reply may be 2 MB, and only its end is shown while it grows. */
const LAST_CHARACTERS = 8000;
const HALF_CHARACTER = /^[\udc00-\udfff]/;

/** The drafts after an event, oldest first. The same list if the event changes none. */
export function draftsAfter(drafts: readonly Draft[], event: RunEvent): readonly Draft[] {
  const draft = drafts.find(({ turn }) => turn === event.turn);
  const replaced = (next: Draft): Draft[] => drafts.map((each) => (each === draft ? next : each));
  if (event.type === "text.delta") {
    const { turn, isAnswer, scripted = false } = event;
    const whole = (draft?.text ?? "") + event.text;
    const text =
      whole.length > LAST_CHARACTERS ? `…${whole.slice(-LAST_CHARACTERS).replace(HALF_CHARACTER, "")}` : whole;
    const next = { turn, text, isAnswer, scripted, isFinished: false };
    return draft ? replaced(next) : [...drafts.filter(({ isFinished }) => !isFinished), next];
  }
  if (!draft || (event.type !== "text.reset" && event.type !== "node.finished")) return drafts;
  // A finished answer stays until something else is written, so that it doesn't vanish just before the run ends.
  const isKept = event.type === "node.finished" && event.status === "completed" && event.isAnswer;
  return isKept ? replaced({ ...draft, isFinished: true }) : drafts.filter((each) => each !== draft);
}

/** Such as `review / writer, item 3`, for a turn of the child run that `review` runs. */
export function writerOf(turn: string): string {
  return turn
    .split("/")
    .map((part) => [nodeOfTurn(part), placeText(part)].filter(Boolean).join(", "))
    .join(" / ");
}
