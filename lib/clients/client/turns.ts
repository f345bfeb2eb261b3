import type { components } from "./schema.ts";

// A run's passes and items, in the words that the CLI and the console both use.

type Run = components["schemas"]["Run"];
type Items = NonNullable<Run["nodes"][string]["items"]>;

const TURNS_PER_SECOND_OF_PAUSE = 500;
/** The longest that the API lets a read wait. */
const LONGEST_PAUSE_SECONDS = 20;

/** The outermost run of a child run's id. It holds the parks, and takes a cancel or a resume. */
export function rootOf(runId: string): string {
  return runId.split("~")[0] ?? runId;
}

export function nodeOfTurn(turn: string): string {
  return turn.split(":")[0] ?? turn;
}

/** `outer` is a map's id, or the name of one of its passes. */
export function itemTurn(outer: string, index: number): string {
  return `${outer}:item-${String(index).padStart(4, "0")}`;
}

/** Such as `pass 2, item 41`. Empty for a turn that is neither a pass nor an item. */
export function placeText(turn: string): string {
  return [...turn.matchAll(/:(pass|item)-(\d+)/g)].map(([, kind, n]) => `${kind} ${Number(n)}`).join(", ");
}

export function itemsText({ total, completed }: Items): string {
  const done = completed === total ? "" : `${completed.toLocaleString("en-US")} of `;
  return `${done}${total.toLocaleString("en-US")} ${total === 1 ? "item" : "items"}`;
}

export function passesText(passes: number): string {
  return `${passes.toLocaleString("en-US")} ${passes === 1 ? "pass" : "passes"}`;
}

/** Reading an active run costs time in proportion to its turns, so the pause between reads grows with them. */
export function pauseSeconds({ nodes }: Pick<Run, "nodes">, least: number): number {
  const turns = Object.values(nodes).reduce((sum, { items, passes = 1, usage }) => {
    const own = items ? (passes - 1) * items.total + items.completed + items.failed : passes;
    // A child run's turns show only in its calls.
    return sum + Math.max(own, usage.modelCalls);
  }, 0);
  return Math.max(least, Math.min(turns / TURNS_PER_SECOND_OF_PAUSE, LONGEST_PAUSE_SECONDS));
}
