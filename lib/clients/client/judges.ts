import type { components } from "./schema.ts";

/** A sweep makes up a judge's protocol, and stores it only in the judge's runs. */
export function isJudge({ protocol, tags }: components["schemas"]["Run"]): boolean {
  return tags.experiment !== undefined && protocol === `judge-${tags.judge}`;
}

/** The `judges` parameter of a list for people, which leaves judges' runs out unless it asks for them or names one. */
export function judgesParameter({ tags, protocol }: { tags: string[]; protocol?: string }, isAsked: boolean): string {
  return String(isAsked || Boolean(protocol) || tags.some((tag) => /^judged?:/.test(tag)));
}
