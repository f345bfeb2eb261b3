import { pMapIterable } from "p-map";
import { z } from "zod";
import { list } from "../../base/phrases.ts";
import { Refusal } from "../../base/refusal.ts";
import type { ViewedRun } from "../../engine/run/child-run.ts";
import { requireViewedRun } from "../../engine/run/control.ts";
import type { Storage } from "../../platform/platform.ts";
import { comparePart, type Part, partSchema } from "./compared-part.ts";
import { comparedTurnSchema, type Reading, readTurn } from "./compared-turn.ts";
import { type Pair, pairsOf } from "./turn-pairs.ts";

/** A pair costs several reads, where another list's item costs one at most. Long texts count for more. */
const PAIR_WEIGHT = 4;
const CHARACTERS_PER_WEIGHT = 16_000;

export const turnPairSchema = z
  .object({
    left: comparedTurnSchema.nullable().describe("Null if only the other run has such a node, pass, ask or item"),
    right: comparedTurnSchema.nullable(),
    differences: z.array(z.string()).describe("The names of the parts that differ. Cost and reuse are not parts"),
    parts: z.array(partSchema).describe("What was sent, and then what came back"),
  })
  .meta({ id: "TurnPair" });

export type Compared = { position: number[]; weight: number; pair: z.infer<typeof turnPairSchema> };

export async function requireComparable(storage: Storage, id: string): Promise<ViewedRun> {
  const run = await requireViewedRun(storage, id);
  if (run.backlog) throw new Refusal("conflict", `${id} is a backlog's run; only protocols' runs can be compared`);
  return run;
}

export function compareRuns(
  storage: Storage,
  runs: [ViewedRun, ViewedRun],
  after: number[] | undefined,
): AsyncIterable<Compared> {
  return pMapIterable(pairsOf(storage, runs, after), (pair) => comparePair(storage, pair), { concurrency: 8 });
}

async function comparePair(storage: Storage, { position, spots, moved }: Pair): Promise<Compared> {
  const [left, right] = await Promise.all(spots.map((spot) => spot && readTurn(storage, spot)));
  const parts = [
    ...partsOf("sent", left?.sent, right?.sent),
    ...settingsParts(left, right),
    ...(moved ? [orderPart(moved)] : []),
    ...partsOf("received", left?.received, right?.received),
  ];
  const texts = [left, right].flatMap((side) => Object.values({ ...side?.sent, ...side?.received }));
  return {
    position,
    weight: PAIR_WEIGHT + texts.reduce((sum, text) => sum + text.length, 0) / CHARACTERS_PER_WEIGHT,
    pair: {
      left: left?.turn ?? null,
      right: right?.turn ?? null,
      differences: parts.filter(({ patch }) => patch !== undefined).map(({ name }) => name),
      parts,
    },
  };
}

type Texts = Record<string, string>;

function partsOf(kind: Part["kind"], left: Texts = {}, right: Texts = {}): Part[] {
  return Object.keys({ ...left, ...right })
    .filter((name) => left[name] || right[name])
    .map((name) => comparePart(name, kind, left[name] ?? "", right[name] ?? ""));
}

/** Every node has many settings, most at their defaults, so only those that two turns disagree on are given. */
function settingsParts(left: Reading | undefined, right: Reading | undefined): Part[] {
  if (!left?.declared || !right?.declared) return [];
  return partsOf("sent", left.declared, right.declared).filter(({ patch }) => patch !== undefined);
}

/** Items are paired wherever they are, so only their map can show that they moved. */
function orderPart(moved: NonNullable<Pair["moved"]>): Part {
  const indexes = moved.map(({ left = 0 }) => left);
  const textOf = (order: number[]): string => `items ${list(order.map(String), order.length)}`;
  return comparePart("order", "sent", textOf(indexes.toSorted((a, b) => a - b)), textOf(indexes));
}
