import { z } from "zod";
import { list } from "../base/phrases.ts";
import { lineOf, parseWith } from "../base/problem.ts";
import { jsonBlocks } from "../protocol/prompt/json-blocks.ts";
import { parseJsonObject } from "../providers/model/json-object.ts";
import { titleSchema } from "./schema.ts";

const id = z.string();
const text = z.string().trim().min(1).max(4000);

const answerSchema = z.strictObject({
  resolved: z.array(z.object({ id, evidence: text })).default([]),
  bundles: z.array(z.object({ title: titleSchema, spec: z.string().default(""), ids: z.array(id).min(1) })).default([]),
  blocked: z.array(z.object({ id, reason: text })).default([]),
  skipped: z.array(z.object({ id, reason: text })).default([]),
  decisions: z.array(z.object({ id, question: text, options: z.array(text).max(10).optional() })).default([]),
});
export type TriageAnswer = z.infer<typeof answerSchema>;

/** The answer if it classifies each id exactly once. Otherwise all its problems, and no part of it is used. */
export function readTriage(reply: string, ids: readonly string[]): TriageAnswer | string[] {
  const given = parseJsonObject(jsonBlocks(reply).at(-1)?.json ?? "");
  if (!given) return ["There is no JSON object in the answer."];
  const parsed = parseWith(answerSchema, given);
  if (!parsed.ok) return parsed.problems.map(lineOf);

  const { bundles, ...singles } = parsed.value;
  const counts = new Map(ids.map((known) => [known, 0]));
  const invented = new Set<string>();
  for (const named of [
    ...bundles.flatMap((bundle) => bundle.ids),
    ...Object.values(singles)
      .flat()
      .map((one) => one.id),
  ]) {
    const count = counts.get(named);
    if (count === undefined) invented.add(named);
    else counts.set(named, count + 1);
  }
  const problems = Object.entries({
    "These ids are missing": ids.filter((known) => counts.get(known) === 0),
    "These ids appear more than once": ids.filter((known) => (counts.get(known) ?? 0) > 1),
    "These ids are not among the entries": [...invented],
  }).flatMap(([lead, names]) => (names.length > 0 ? [`${lead}: ${list(names, ids.length + 20)}.`] : []));
  return problems.length > 0 ? problems : parsed.value;
}
