import { pMapIterable } from "p-map";
import { own } from "../../base/json.ts";
import { clip, kindOf } from "../../base/phrases.ts";
import { nodeOf, turnFieldsOf } from "../../protocol/agent.ts";
import { mostItems } from "../../protocol/bounds.ts";
import { sourceOf } from "../../protocol/conditions.ts";
import { SMALL_INLINE_BYTES, writeBody } from "../../store/body.ts";
import { type Entry, lastOf } from "../../store/entries.ts";
import type { Failed, StepContext } from "./plan.ts";
import { failureAt, readEnding } from "./results.ts";
import { valueReader } from "./sources.ts";
import { type Place, placeOf, turnAt } from "./turns.ts";

const MAX_OUTPUT_BYTES = 32 * 1024 * 1024;
const MAX_CAVEATS = 20;

/** A list that is null, as a skipped node's is, has no items. */
export async function openMap(step: StepContext, place: Place): Promise<Entry> {
  const { platform, run, protocol } = step;
  const node = nodeOf(protocol, place.node);
  const source = sourceOf(node.each ?? "");
  const list = (await valueReader(step, place, source.kind === "field" ? [source.node] : []))(source) ?? [];
  const refusal = { type: "failure", round: run.round } as const;
  if (!Array.isArray(list))
    return { ...refusal, code: "not_a_list", message: `${node.each} is ${kindOf(list)}, not a list` };
  if (list.length > mostItems(node)) {
    const message = `${node.each} has ${list.length} items, and maxItems is ${mostItems(node)}`;
    return { ...refusal, code: "too_many_items", message };
  }
  return {
    type: "listed",
    count: list.length,
    list: await writeBody(platform.blobs, ["run", run.id], list, SMALL_INLINE_BYTES),
  };
}

/** Gathers the items' outputs in the list's order. */
export async function closeMap(step: StepContext, place: Place, failed: Failed | undefined): Promise<Entry> {
  const { platform, run, protocol, journal } = step;
  if (failed) return failureAt(step, failed, `Item ${placeOf(failed.turn).item} failed`);

  const indexes = Array(lastOf(journal.entries, "listed")?.count ?? 0).keys();
  const read = (item: number): ReturnType<typeof readEnding> =>
    readEnding(platform, run.id, turnAt({ ...place, item }));
  const lists = new Map(Object.keys(turnFieldsOf(protocol, place.node)).map((name): [string, unknown[]] => [name, []]));
  const [items, errors, caveats]: [(string | null)[], string[], Set<string>] = [[], [], new Set()];
  let bytes = 0;
  for await (const ending of pMapIterable(indexes, read, { concurrency: 16 })) {
    const result = ending?.type === "result" ? ending : undefined;
    if (ending?.type === "failure") errors.push(`item ${items.length}: ${clip(ending.message, 500)}`);
    items.push(result?.text ?? null);
    for (const [name, values] of lists) values.push(own(result?.fields ?? {}, name) ?? null);
    for (const caveat of result?.caveats ?? []) if (caveats.size < MAX_CAVEATS) caveats.add(caveat);
    bytes += Buffer.byteLength(JSON.stringify([result?.text, result?.fields]));
    if (bytes > MAX_OUTPUT_BYTES) {
      return {
        type: "failure",
        code: "output_too_large",
        message: "The items' outputs add up to more than 32 MB",
        round: run.round,
      };
    }
  }
  const skipped =
    errors.length > 0
      ? [`${errors.length} of ${items.length} items failed, and were skipped. The first was ${errors[0]}`]
      : [];
  return {
    type: "result",
    text: items.filter(Boolean).join("\n\n"),
    items,
    fields: Object.fromEntries(lists),
    caveats: [...skipped, ...caveats],
  };
}
