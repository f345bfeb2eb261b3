import type { Answer } from "../store/asks.ts";

// How a call's arguments and an answer are shown to a person.

/** Characters that can't be seen, that pass for a space, or that reorder their neighbours. */
const UNSEEN = /(?![ \n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;

/** JSON in which every character shows, so that what a person approves is what they read. */
export function visibleJson(value: unknown): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, null, 2).replace(UNSEEN, (character) => character.split("").map(escaped).join(""));
}

/** What an answer says beyond yes or no. */
export function answerText({ text, reason, arguments: given, fields }: Answer): string | undefined {
  const values = given ?? fields;
  return values ? visibleJson(values) : (text ?? reason);
}
