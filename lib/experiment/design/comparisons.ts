import { isObject } from "../../base/json.ts";
import { numberOf, structured, textOf } from "./values.ts";

/** Lists are equal item by item, and objects key by key in any order. Either side may be written as JSON text. */
export function isEqual(answer: unknown, expected: unknown): boolean {
  if (isSameScalar(answer, expected)) return true;
  const [given, wanted] = [structured(answer), structured(expected)];
  if (Array.isArray(given) && Array.isArray(wanted)) {
    return given.length === wanted.length && wanted.every((item, at) => isEqual(given[at], item));
  }
  if (!isObject(given) || !isObject(wanted)) return false;
  return Object.keys(given).length === Object.keys(wanted).length && hasEntries(given, wanted);
}

/** A substring of a text or an item of a list. An expected list or object is also held if each of its parts is. */
export function includes(answer: unknown, expected: unknown): boolean {
  if (holds(answer, expected)) return true;
  const [given, wanted] = [structured(answer), structured(expected)];
  if (Array.isArray(wanted)) return wanted.every((item) => holds(given, item));
  return isObject(given) && isObject(wanted) && hasEntries(given, wanted);
}

function holds(answer: unknown, expected: unknown): boolean {
  if (Array.isArray(answer)) return answer.some((item) => isEqual(item, expected));
  return folded(answer).includes(folded(expected));
}

function hasEntries(given: Record<string, unknown>, wanted: Record<string, unknown>): boolean {
  return Object.entries(wanted).every(([key, value]) => Object.hasOwn(given, key) && isEqual(given[key], value));
}

/** Two texts are compared as text, so `007` is not `7`; a number equals any way of writing it. */
function isSameScalar(answer: unknown, expected: unknown): boolean {
  if (typeof answer !== "number" && typeof expected !== "number") return folded(answer) === folded(expected);
  const [given, wanted] = [answer, expected].map((value) => (typeof value === "boolean" ? +value : numberOf(value)));
  return given !== undefined && given === wanted;
}

function folded(value: unknown): string {
  return textOf(value).normalize().trim().replace(/\s+/g, " ").toLowerCase();
}
