import { type Block, Design, denseBlock, oneHotBlock } from "./design.ts";
import { ScoreFailure } from "./failure.ts";
import type { Frame, FrameColumn, Value } from "./frame.ts";
import { listOf } from "./list.ts";
import type { Pace } from "./pace.ts";
import { mean, norm } from "./vector.ts";

const MAX_CATEGORIES = 100;

const CAVEATS = {
  filled: "Blanks were filled with the train half's mean in",
  blankCategory: "Blanks were treated as a category in",
  rare: `All but the ${MAX_CATEGORIES} commonest categories were dropped in`,
  unseen: "Categories that the train half lacks were ignored in",
  constant: "Columns that don't vary in the train half were dropped:",
};

interface Encoded {
  blocks?: { train: Block; test: Block };
  /** Those of `CAVEATS` that apply to the column. */
  caveats: string[];
}

export interface Features {
  train: Design;
  test: Design;
  caveats: string[];
}

/** Turns both halves into numbers, using only the train half's statistics and categories. */
export async function encodeFeatures(train: Frame, test: Frame, pace: Pace): Promise<Features> {
  const testColumns = new Map(test.columns.map((column) => [column.name, column]));
  const encoded: (Encoded & { name: string })[] = [];
  for (const column of train.columns) {
    const testColumn = testColumns.get(column.name);
    if (!testColumn) throw new ScoreFailure("not_scorable", `The test half has no column "${column.name}"`);
    const encode = column.type === "string" ? oneHot : standardise;
    encoded.push({ name: column.name, ...encode(column, testColumn) });
    await pace();
  }

  const caveats = Object.values(CAVEATS).flatMap((wording) => {
    const names = encoded.filter((column) => column.caveats.includes(wording)).map(({ name }) => name);
    return names.length > 0 ? [`${wording} ${listOf(names)}`] : [];
  });
  const blocksOf = (half: "train" | "test"): Block[] => encoded.flatMap(({ blocks }) => blocks?.[half] ?? []);
  return {
    train: new Design(blocksOf("train"), train.rows, pace),
    test: new Design(blocksOf("test"), test.rows, pace),
    caveats,
  };
}

function standardise(trainColumn: FrameColumn, testColumn: FrameColumn): Encoded {
  const train = numbersOf(trainColumn);
  const test = numbersOf(testColumn);
  const first = train.find(Number.isFinite);
  if (train.every((value) => value === first || !Number.isFinite(value))) return { caveats: [CAVEATS.constant] };

  const filled = !train.every(Number.isFinite) || !test.every(Number.isFinite);
  const centre = mean(filled ? train.filter(Number.isFinite) : train);
  const deviations = (values: Float64Array): Float64Array =>
    values.map((value) => (Number.isFinite(value) ? value - centre : 0));
  const scale = norm(deviations(train)) / Math.sqrt(train.length);
  if (scale === 0 || !Number.isFinite(scale)) {
    throw new ScoreFailure("not_scorable", `"${trainColumn.name}" has values too extreme to standardise; rescale it`);
  }
  const blockOf = (values: Float64Array): Block => denseBlock(deviations(values).map((value) => value / scale));
  return { blocks: { train: blockOf(train), test: blockOf(test) }, caveats: filled ? [CAVEATS.filled] : [] };
}

function oneHot({ values: train }: FrameColumn, { values: test }: FrameColumn): Encoded {
  const counts = new Map<Value, number>();
  for (const value of train) counts.set(value, (counts.get(value) ?? 0) + 1);
  if (counts.size === 1) return { caveats: [CAVEATS.constant] };

  const commonest = [...counts].sort(([, a], [, b]) => b - a).slice(0, MAX_CATEGORIES);
  const positions = new Map(commonest.map(([category], position) => [category, position]));
  const blockOf = (values: Value[]): Block =>
    oneHotBlock(new Uint8Array(values.map((value) => positions.get(value) ?? positions.size)), positions.size);

  const caveats: string[] = [];
  if (counts.has(null)) caveats.push(CAVEATS.blankCategory);
  if (counts.size > MAX_CATEGORIES) caveats.push(CAVEATS.rare);
  if (test.some((value) => !counts.has(value))) caveats.push(CAVEATS.unseen);
  return { blocks: { train: blockOf(train), test: blockOf(test) }, caveats };
}

/** A blank becomes NaN. */
function numbersOf({ type, values }: FrameColumn): Float64Array {
  const temporal = type === "date" || type === "timestamp";
  return new Float64Array(
    values.map((value) => (temporal && typeof value === "string" ? instantOf(value) : Number(value ?? Number.NaN))),
  );
}

/** A time without a zone is read as UTC, so that a score doesn't depend on the machine's time zone. */
function instantOf(text: string): number {
  return Date.parse(/[T ][\d:.]+$/.test(text) ? `${text}Z` : text);
}
