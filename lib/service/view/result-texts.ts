import { z } from "zod";
import { own } from "../../base/json.ts";
import { clip } from "../../base/phrases.ts";
import type { RunPlatform } from "../../engine/run/kind.ts";
import { readSpec } from "../../engine/run/spec.ts";
import { caseInput, expectedColumns } from "../../experiment/design/cases.ts";
import { cellProtocol } from "../../experiment/design/cells.ts";
import { structured, textOf } from "../../experiment/design/values.ts";
import { observationSchema } from "../../experiment/observation.ts";
import type { Plan } from "../../experiment/plan.ts";
import type { TextColumn } from "../../experiment/report/texts.ts";
import { judgesReasons } from "../../experiment/sweep/judge-reasons.ts";
import { resolveInputs } from "../../protocol/inputs.ts";
import type { Protocol } from "../../protocol/schema.ts";
import { readBody } from "../../store/body.ts";
import { getResult, type Replicate } from "../../store/results.ts";
import { getRunRecord } from "../../store/runs.ts";

/** Of each column. With its JSON around it, that fits the 32,767 characters of a spreadsheet's cell. */
const MOST_CHARACTERS = 30_000;

/** A result with texts takes a few reads, so it counts for this many among those that a page may look at. */
export const TEXTS_WEIGHT = 20;

/** A quote in a text can take six bytes, as JSON inside CSV inside Lambda's 6 MB reply, where it was counted as two. */
export const TEXTS_PAGE_BYTES = 1.5 * 1024 * 1024;

type Values = Record<string, unknown>;
const valuesSchema = z.record(z.string(), z.unknown());

export const resultTextsSchema = z.object({
  input: valuesSchema.optional().describe("With `input`: the run's inputs, by name"),
  output: z.string().nullable().optional().describe("With `output`: the run's answer, or null if it gave none"),
  fields: valuesSchema.optional().describe("With `output`: the fields that its nodes gave, each as `<node>.<field>`"),
  error: z.string().optional().describe("With `output`: why the run failed, if it did"),
  expected: valuesSchema
    .optional()
    .describe(
      "With `expected`: the case's columns that the metrics name or, if they name none, that the team isn't given",
    ),
  reason: z.record(z.string(), z.string()).optional().describe("With `reason`: what each judge wrote, by metric"),
  clipped: z.boolean().optional().describe("True if a text was cut, and ends in `…`. Its run has all of it"),
  deleted: z.boolean().optional().describe("True if texts were asked for, but the run has been deleted"),
});
type ResultTexts = z.infer<typeof resultTextsSchema>;

/** Returns a function that reads a result's texts. One measured elsewhere has only those of its case. */
export function textsReader(
  platform: RunPlatform,
  name: string,
  plan: Plan,
  wanted: ReadonlySet<TextColumn>,
): (result: Replicate & { runId: string }) => Promise<ResultTexts> {
  const rows = new Map(plan.cases.map(({ hash, row }) => [hash, row ?? {}]));
  const inputOf = inputMaker(plan);
  return async (result) => {
    const [record, run] = result.runId
      ? await Promise.all([getResult(platform, name, result), getRunRecord(platform, result.runId)])
      : [];
    // A run is marked as deleted before its result is erased.
    if (result.runId && (!run || run.deleting || record?.erased)) return { deleted: true };
    const isRead = record?.runId === result.runId && (wanted.has("output") || !rows.has(result.caseHash));
    const observed = isRead ? await readBody(platform.blobs, record.observation, observationSchema) : undefined;
    const row = rows.get(result.caseHash) ?? observed?.row ?? {};
    const input = inputOf(result.fingerprint, row) ?? (run ? (await readSpec(platform, run.spec)).input : {});

    const texts: ResultTexts = {};
    const cut = (text: string, most: number): string => {
      if (text.length > most) texts.clipped = true;
      return clip(text, most);
    };
    if (wanted.has("input")) texts.input = fitted(input, cut);
    if (wanted.has("output")) {
      texts.output = typeof observed?.output === "string" ? cut(observed.output, MOST_CHARACTERS) : null;
      texts.fields = fitted(flattened(observed?.fields ?? {}), cut);
      if (run?.error && record?.status === "failed") texts.error = cut(run.error.message, MOST_CHARACTERS);
    }
    if (wanted.has("expected")) texts.expected = fitted(expectedOf(plan, row, input), cut);
    if (wanted.has("reason")) {
      texts.reason = fitted(run && record ? await judgesReasons(platform, plan, run, record.judged) : {}, cut);
    }
    return texts;
  };
}

/** The function gives undefined for a cell that has left the design, whose inputs only its run still knows. */
function inputMaker(plan: Plan): (fingerprint: string, row: Values) => Values | undefined {
  const cells = new Map(plan.cells.map((cell) => [cell.fingerprint, cell]));
  let last: { fingerprint: string; protocol: Protocol } | undefined;
  return (fingerprint, row) => {
    const cell = cells.get(fingerprint);
    if (!cell) return undefined;
    if (last?.fingerprint !== fingerprint) last = { fingerprint, protocol: cellProtocol(plan, cell) };
    const resolved = resolveInputs(last.protocol, caseInput(last.protocol, plan.experiment, row));
    return resolved.ok ? resolved.value : undefined;
  };
}

function expectedOf({ experiment }: Plan, row: Values, input: Values): Values {
  const named = Object.values(experiment.metrics).flatMap((metric) => expectedColumns(metric));
  const others = Object.keys(row).filter((column) => !Object.hasOwn(input, column) && column !== experiment.cases?.id);
  const columns = named.length > 0 ? named.map(({ column }) => column) : others;
  return Object.fromEntries(columns.map((column) => [column, structured(own(row, column) ?? null)]));
}

function flattened(fields: Record<string, Values>): Values {
  return Object.fromEntries(
    Object.entries(fields).flatMap(([node, values]) =>
      Object.entries(values).map(([field, value]) => [`${node}.${field}`, value]),
    ),
  );
}

/** Short values stay whole, and long ones share the room that is left, as text. */
function fitted<T>(values: Record<string, T>, cut: (text: string, most: number) => string): Record<string, T | string> {
  const entries = Object.entries(values).map(([name, value]) => ({ name, value, text: textOf(value) }));
  let [room, left] = [MOST_CHARACTERS, entries.length];
  for (const { text } of entries.toSorted((a, b) => a.text.length - b.text.length)) {
    if (text.length > room / left) break;
    [room, left] = [room - text.length, left - 1];
  }
  const most = left > 0 ? Math.floor(room / left) : Infinity;
  return Object.fromEntries(
    entries.map(({ name, value, text }) => [name, text.length > most ? cut(text, most) : value]),
  );
}
