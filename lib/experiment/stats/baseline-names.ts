import { groupBy } from "../../base/groups.ts";

/** What is left of a name once a spreadsheet has saved it: `007` comes back as `7`, and `true` as `TRUE`. */
function essence(name: string): string {
  const text = name.normalize().trim();
  if (/^(true|false)$/i.test(text)) return text.toLowerCase();
  return /^[+-]?\d{1,15}(\.\d+)?$/.test(text) ? String(Number(text)) : text;
}

/** For each of our names, the baseline's name for the same thing. A respelt name matches only if no other could. */
export function matchNames(ours: string[], theirs: string[]): Map<string, string> {
  const [ourSet, theirSet] = [new Set(ours), new Set(theirs)];
  const matches = new Map([...ourSet].filter((name) => theirSet.has(name)).map((name) => [name, name]));
  const unmatched = (names: Set<string>): Map<string, string[]> =>
    groupBy(
      [...names].filter((name) => !(ourSet.has(name) && theirSet.has(name))),
      essence,
    );
  const candidates = unmatched(theirSet);
  for (const [key, [name, ...others]] of unmatched(ourSet)) {
    const [match, ...rivals] = candidates.get(key) ?? [];
    if (name !== undefined && match !== undefined && others.length + rivals.length === 0) matches.set(name, match);
  }
  return matches;
}
