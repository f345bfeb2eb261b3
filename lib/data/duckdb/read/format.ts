import { extname } from "node:path";
import type { FileFormat, ReadOptions } from "../../../store/dataset-options.ts";
import { DataError } from "../files.ts";

const EXTENSIONS = new Map<string, FileFormat>([
  [".csv", "csv"],
  [".txt", "csv"],
  [".tsv", "tsv"],
  [".tab", "tsv"],
  [".jsonl", "jsonl"],
  [".ndjson", "jsonl"],
  [".parquet", "parquet"],
  [".pq", "parquet"],
]);

const LIMITED: readonly { option: keyof ReadOptions; flag: string; formats: readonly FileFormat[] }[] = [
  { option: "delimiter", flag: "--delimiter", formats: ["csv", "tsv"] },
  { option: "decimal", flag: "--decimal", formats: ["csv", "tsv"] },
  { option: "encoding", flag: "--encoding", formats: ["csv", "tsv", "jsonl"] },
  { option: "dateOrder", flag: "--date-order", formats: ["csv", "tsv", "jsonl"] },
  { option: "skip", flag: "--skip", formats: ["csv", "tsv", "jsonl"] },
  { option: "nullValues", flag: "--null-value", formats: ["csv", "tsv", "jsonl"] },
];

/** Refuses an option that would have no effect, since whoever gave it expects one. */
export function formatOf(fileName: string, options: ReadOptions): FileFormat {
  const format = options.format ?? EXTENSIONS.get(extname(fileName).toLowerCase());
  if (!format) {
    throw new DataError(
      `${fileName} doesn't end in .csv, .tsv, .jsonl or .parquet. Save it as one of those, or name its format with --format`,
    );
  }
  const isGiven = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : value !== undefined);
  const idle = LIMITED.find(({ option, formats }) => isGiven(options[option]) && !formats.includes(format));
  if (idle) throw new DataError(`${idle.flag} doesn't apply to ${fileName}, whose format is ${format}`);
  return format;
}
