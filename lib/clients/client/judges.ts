import type { components } from "./schema.ts";

/** A sweep makes up a judge's protocol, and stores it only in the judge's runs. */
export function isJudge({ protocol, tags }: components["schemas"]["Run"]): boolean {
  return tags.experiment !== undefined && protocol === `judge-${tags.judge}`;
}
