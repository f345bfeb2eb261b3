import type { components } from "./schema.ts";

/** A sweep makes up a judge's protocol, and stores it only in the judge's runs. */
export function isJudge({ protocol, tags }: components["schemas"]["Run"]): boolean {
  return tags.experiment !== undefined && protocol === `judge-${tags.judge}`;
}

/**
 * The `judges` parameter of a list of runs that a person reads. The API lists them under any tag, which for the tags
 * that they share with the team's runs is more than was asked for.
 */
export function judgesParameter(tags: string[], isAsked: boolean): string | undefined {
  if (isAsked) return "true";
  const has = (names: RegExp): boolean => tags.some((tag) => names.test(tag));
  return has(/^(experiment|sweep|cell|case):/) && !has(/^judged?:/) ? "false" : undefined;
}
