import { mapPaced, pace } from "../base/pace.ts";
import { invalid } from "../base/refusal.ts";
import type { Storage } from "../platform/platform.ts";
import { pinDatasets } from "../protocol/catalog/dataset-pins.ts";
import { sha256 } from "../store/hash.ts";
import { type Column, ROW_KEY } from "../store/tables.ts";
import { type Experiment, MAX_RUNS } from "./design/schema.ts";
import { type Case, NO_CASE } from "./plan.ts";

const MAX_CASE_CELLS = 1_000_000;
const MAX_CASE_BYTES = 16 * 1024 * 1024;
const VALUES_PER_READ = 50_000;

/** Returns a hasher that gives each repeat of a content a new hash, so that duplicate rows are separate cases. */
function distinctHashes(): (content: string) => string {
  const seen = new Map<string, number>();
  return (content) => {
    const hash = sha256(content).slice(0, 16);
    const repeat = seen.get(hash) ?? 0;
    seen.set(hash, repeat + 1);
    return repeat === 0 ? hash : sha256(`${hash} ${repeat}`).slice(0, 16);
  };
}

function jsonValue(value: unknown, { type }: Column): unknown {
  if (value instanceof Date) return type === "date" ? value.toISOString().slice(0, 10) : value.toISOString();
  if (typeof value !== "bigint") return value ?? null;
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

/** Reads a few columns at a time, since the library blocks the event loop while it decodes. */
async function readRows(file: ArrayBuffer, names: string[]): Promise<Record<string, unknown>[]> {
  const { parquetMetadata, parquetReadObjects } = await import("hyparquet");
  const metadata = parquetMetadata(file);
  const width = Math.max(1, Math.floor(VALUES_PER_READ / Number(metadata.num_rows)));
  const rows: Record<string, unknown>[] = [];
  for (let start = 0; start < names.length; start += width) {
    await pace();
    const read = await parquetReadObjects({ file, metadata, columns: names.slice(start, start + width) });
    await pace();
    for (const [index, values] of read.entries()) rows[index] = Object.assign(rows[index] ?? {}, values);
  }
  return rows;
}

/** Reads the cases from their dataset. If it is split, only the train half: the test half is only for scoring. */
export async function readCases(
  storage: Storage,
  { cases }: Experiment,
): Promise<{ cases: Case[]; columns?: string[] }> {
  if (!cases) return { cases: [{ hash: NO_CASE }] };
  const refuse = (key: string, message: string): Error => invalid([{ path: `cases.${key}`, message }]);
  const table = (await pinDatasets(storage, [cases.dataset])).get(cases.dataset)?.table;
  if (!table) throw refuse("dataset", `there is no dataset "${cases.dataset}"; add it with consort dataset add`);
  const tooLarge = refuse("dataset", `may have ${MAX_RUNS} rows, ${MAX_CASE_CELLS} values and 16 MB of text at most`);
  if (table.rows.train > MAX_RUNS || table.rows.train * table.columns.length > MAX_CASE_CELLS) throw tooLarge;
  const columns = table.columns.map(({ name }) => name);
  const id = cases.id ?? table.idColumn;
  if (id !== undefined && !columns.includes(id))
    throw refuse("id", `there is no column "${id}"; there are ${columns.join(", ")}`);

  const bytes = (await storage.blobs.get(table.train.blob)) ?? new Uint8Array();
  if (bytes.length > MAX_CASE_BYTES) throw tooLarge;
  const hashOf = distinctHashes();
  let size = 0;
  const rows = await readRows(new Uint8Array(bytes).buffer, [ROW_KEY, ...columns]);
  const read = await mapPaced(rows, (stored): Case => {
    const row = Object.fromEntries(
      table.columns.map((column) => [column.name, jsonValue(stored[column.name], column)]),
    );
    const text = JSON.stringify(row);
    size += text.length;
    if (size > MAX_CASE_BYTES) throw tooLarge;
    return { id: String(id === undefined ? stored[ROW_KEY] : row[id]), hash: hashOf(text), row };
  });
  if (new Set(read.map((each) => each.id)).size < read.length)
    throw refuse("id", `the values of "${id}" are not all different`);
  await pace();
  return { cases: read.sort((a, b) => (a.hash < b.hash ? -1 : 1)), columns };
}
