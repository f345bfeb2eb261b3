import { LRUCache } from "lru-cache";
import type { Storage } from "../../platform/platform.ts";
import type { Dated } from "../../store/entries.ts";
import { childrenTo } from "../strategy/child.ts";
import type { StepContext } from "../strategy/plan.ts";
import { readList, type Viewer } from "../strategy/sources.ts";
import { placeOf, turnAt } from "../strategy/turns.ts";
import { matchItems } from "./item-match.ts";
import type { Source } from "./source.ts";

/** A turn of the source, with its subrun as that turn saw it. */
export type Counterpart = Viewer & { turn: string; entries: Dated[] };

/** Matching again for each item would take quadratic time. */
const matchesByList = new LRUCache<string, (number | undefined)[]>({ max: 50 });

/** The source's turn that stands where this one does: of the same name, but for the places of items in their lists. */
export async function counterpartOf(step: StepContext, source: Source): Promise<Counterpart | undefined> {
  const { storage, journal } = step;
  let [own, turn] = ["", ""];
  for (const name of journal.turn.split("/")) {
    const [ownPrefix, prefix] = [own && `${own}/`, turn && `${turn}/`];
    const { item, ...map } = placeOf(ownPrefix + name);
    own = ownPrefix + name;
    const match = item === undefined ? undefined : await matchOf(step, source, turnAt(map), turnAt({ ...map, prefix }));
    if (item !== undefined && match?.[item] === undefined) return undefined;
    turn = item === undefined ? prefix + name : turnAt({ ...map, prefix, item: match?.[item] });
  }
  const entries = await source.journal(turn);
  if (entries.length === 0) return undefined;
  const { prefix } = placeOf(turn);
  const { protocol } = childrenTo(source.protocol, prefix).at(-1) ?? source;
  const call = prefix === "" ? undefined : await source.progress.first(prefix.slice(0, -1));
  const input = call?.type === "called" ? call.values : source.input;
  return { storage, prefix, protocol, input, progress: source.progress, turn, entries };
}

async function matchOf(
  { storage, run, progress }: StepContext,
  source: Source,
  ownMap: string,
  sourceMap: string,
): Promise<(number | undefined)[]> {
  const key = `${run.id} ${run.createdAt} ${ownMap}`;
  const matches =
    matchesByList.get(key) ??
    matchItems(
      await listOf(storage, await source.progress.first(sourceMap)),
      await listOf(storage, await progress.first(ownMap)),
    );
  matchesByList.set(key, matches);
  return matches;
}

async function listOf(storage: Storage, opening: Dated | undefined): Promise<unknown[]> {
  return opening?.type === "listed" ? readList(storage, opening.list) : [];
}
