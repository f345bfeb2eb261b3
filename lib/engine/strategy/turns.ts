import type { Storage } from "../../platform/platform.ts";
import { listPageSummaries, type PageSummary } from "../../store/journal.ts";

// A node's own turn, which gives its output, is named by its id. Its other turns add a colon and what they are for.

export function briefTurn(supervisor: string): string {
  return `${supervisor}:brief`;
}

/** The turn that answers a run's nth accepted ask. Padded, so that such names sort in order. */
export function askTurn(peer: string, n: number): string {
  return `${peer}:ask-${String(n).padStart(3, "0")}`;
}

export function nodeOfTurn(turn: string): string {
  return turn.split(":")[0] ?? turn;
}

/** Of the turns that have begun, the one that gives a node its status: its own, or else its latest. */
export function leadingTurn(node: string, turns: Iterable<string>): string | undefined {
  const own = [...turns].filter((turn) => nodeOfTurn(turn) === node).sort();
  return own.includes(node) ? node : own.at(-1);
}

/** The page summaries of every turn that has begun. */
export async function pageSummariesByTurn(storage: Storage, runId: string): Promise<Map<string, PageSummary[]>> {
  const turns = new Map<string, PageSummary[]>();
  for await (const page of listPageSummaries(storage, runId)) {
    const pages = turns.get(page.turn) ?? [];
    pages.push(page);
    turns.set(page.turn, pages);
  }
  return turns;
}

export function inOrderBegun(turns: Map<string, PageSummary[]>): [string, PageSummary[]][] {
  const begunAt = ([first]: PageSummary[]): number => Date.parse(first?.at ?? "");
  return [...turns].sort(([, a], [, b]) => begunAt(a) - begunAt(b));
}
