import { clip } from "../../base/phrases.ts";

/** Why a turn can't be taken over, to follow its name. */
export type Difference = { difference: string };

export const REPLAY_DIFFERS = "replay_differs";

/** How much of a line is shown before the first character that differs, and in all. */
const [LEAD, WIDTH] = [60, 200];

type Values = Record<string, unknown>;

/** The first of the named values that isn't the same on both sides, with the first line at which they part. */
export function firstDifference(before: Values, now: Values): Difference | undefined {
  for (const name of Object.keys({ ...before, ...now })) {
    if (JSON.stringify(before[name]) === JSON.stringify(now[name])) continue;
    const areTexts = typeof before[name] === "string" && typeof now[name] === "string";
    const [was = [], is = []] = [before[name], now[name]].map((value) =>
      (areTexts ? String(value) : (JSON.stringify(value) ?? "(none)")).split("\n"),
    );
    const line = partingOf(was, is);
    const [left, right] = [was[line], is[line]].map((text) => [...(text ?? "(the end)")]);
    const start = Math.max(0, partingOf(left ?? [], right ?? []) - LEAD);
    const excerpt = (text: string[] = []): string => clip((start > 0 ? "…" : "") + text.slice(start).join(""), WIDTH);
    const where = Math.max(was.length, is.length) > 1 ? `, at line ${line + 1}` : "";
    return { difference: `differs in its ${name}${where}:\n  was: ${excerpt(left)}\n  now: ${excerpt(right)}` };
  }
  return undefined;
}

function partingOf(a: string[], b: string[]): number {
  const index = a.findIndex((part, at) => part !== b[at]);
  return index === -1 ? a.length : index;
}
