import { isObject } from "../../base/json.ts";
import { kindOf } from "../../base/phrases.ts";
import * as wording from "../../protocol/prompt/finish-wording.ts";
import { type Finish, finishSchema } from "../../store/finish.ts";

export const LIST_LIMITS = {
  actions: { items: 100, length: 4000 },
  deferred: { items: 200, length: 10_000 },
} as const;

/** Scalars become trimmed text, in order, without blanks or repeats. Anything else is refused: dropping it could lose an action. */
export function readList(name: keyof typeof LIST_LIMITS, given: unknown): string[] | string {
  if (given === undefined || given === null) return [];
  if (!Array.isArray(given)) return wording.notAList(name, kindOf(given));
  const nested = given.findIndex((item) => typeof item === "object" && item !== null);
  if (nested >= 0) return wording.nestedItem(name, nested, kindOf(given[nested]));
  const texts = [...new Set(given.map((item) => String(item ?? "").trim()))].filter((text) => text !== "");
  const { items, length } = LIST_LIMITS[name];
  const isTooLong = texts.length > items || texts.some((text) => text.length > length);
  return isTooLong ? wording.listTooLong(name, items, length) : texts;
}

/** The arguments of `finish`, or why they are refused. The tool and every gate judge by this one function. */
export function readFinish(given: unknown, mayPark: boolean): Finish | string {
  if (!isObject(given)) return wording.NOT_AN_OBJECT;
  const { data: status } = finishSchema.shape.status.safeParse(given.status);
  if (status === undefined) return wording.badStatus(mayPark);
  if (status === "awaiting_operator" && !mayPark) return wording.PARKING_IS_OFF;
  if (typeof given.summary !== "string") return wording.NO_SUMMARY;
  if (status === "blocked" && given.summary.trim() === "") return wording.NO_REASON;
  const reviewRecommended = given.reviewRecommended ?? false;
  if (typeof reviewRecommended !== "boolean") return wording.BAD_RECOMMENDATION;

  const actions = status === "awaiting_operator" ? readList("actions", given.actions) : [];
  if (typeof actions === "string") return actions;
  if (status === "awaiting_operator" && actions.length === 0) return wording.NO_ACTIONS;
  const deferred = readList("deferred", given.deferred);
  if (typeof deferred === "string") return deferred;
  return { status, summary: given.summary, actions, deferred, reviewRecommended };
}
