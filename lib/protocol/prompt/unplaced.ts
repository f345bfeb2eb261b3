import { sourceOf } from "../conditions.ts";
import { referencesIn } from "../references.ts";

// What a prompt doesn't place itself follows it.

type Prompted = { each?: string; system?: string; prompt?: string };

export function hasUnplacedItem({ each, system = "", prompt = "" }: Prompted): boolean {
  if (each === undefined) return false;
  return ![system, prompt].some((text) => [...referencesIn(text, true)].some(({ kind }) => kind === "item"));
}

/** The senders whose whole output the prompt does not place itself. An item stands in for the list's sender. */
export function unplacedSenders({ prompt = "", each }: Prompted, senders: string[]): Set<string> {
  const list = each === undefined ? undefined : sourceOf(each);
  const unplaced = new Set(senders.filter((sender) => list?.kind !== "field" || sender !== list.node));
  for (const reference of referencesIn(prompt)) {
    if (reference.kind === "previous") unplaced.clear();
    if (reference.kind === "output") unplaced.delete(reference.node);
  }
  return unplaced;
}
