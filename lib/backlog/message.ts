import { own } from "../base/json.ts";
import { advice, clip, quote } from "../base/phrases.ts";

const NAMES = ["key", "title", "summary"] as const;
const PLACEHOLDER = /\{\{([^{}]*)\}\}/g;
const SUMMARY_LENGTH = 4000;
const PARKED = "(awaiting operator)";

export function unknownPlaceholders(template: string): string[] {
  const known: readonly string[] = NAMES;
  return [...template.matchAll(PLACEHOLDER)]
    .map(([, name = ""]) => name.trim())
    .filter((name) => !known.includes(name))
    .map((name) => `unknown placeholder ${quote(name)}; ${advice(name, known, "placeholders")}`);
}

/** Filled in one pass, so that a placeholder inside a title or a summary is not expanded. */
export function commitMessage(
  template: string,
  values: Record<(typeof NAMES)[number], string>,
  isParked: boolean,
): string {
  const shown = { ...values, summary: clip(values.summary, SUMMARY_LENGTH) };
  const message =
    template.replace(PLACEHOLDER, (_, name: string) => own(shown, name.trim()) ?? "").trim() || values.key;
  return isParked ? `${message} ${PARKED}` : message;
}
