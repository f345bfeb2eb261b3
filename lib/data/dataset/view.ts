import { z } from "zod";
import type { Storage } from "../../platform/platform.ts";
import { choicesSchema, splitSchema } from "../../store/dataset-options.ts";
import { type Contents, contentsOf, currentVersion } from "../../store/dataset-versions.ts";
import { type VersionRecord, versionStatusSchema } from "../../store/datasets.ts";
import { actorSchema } from "../../store/record.ts";
import { columnSchema } from "../../store/tables.ts";

const summarySchema = z.object({
  name: z.string(),
  version: z.number().int(),
  status: versionStatusSchema,
  error: z.string().nullable().describe("Why it failed"),
  createdAt: z.string(),
  createdBy: actorSchema,
});

const tableSchema = z.object({
  rows: z.number().int().describe("In both halves together"),
  columns: z.array(columnSchema),
  split: splitSchema.optional(),
  target: z.string().nullable(),
  idColumn: z.string().nullable(),
  dictionary: z.record(z.string(), z.string()),
  choices: choicesSchema,
});

export const datasetSchema = summarySchema
  .extend(tableSchema.shape)
  .meta({ id: "Dataset", description: "A dataset's newest ready version" });
export type Dataset = z.infer<typeof datasetSchema>;

export const datasetVersionSchema = summarySchema
  .extend(tableSchema.partial().shape)
  .meta({ id: "DatasetVersion", description: "Once it is ready, it has every field of a `Dataset`" });
export type DatasetVersion = z.infer<typeof datasetVersionSchema>;

function summaryOf({
  name,
  version,
  status,
  error,
  createdAt,
  createdBy,
}: VersionRecord): z.infer<typeof summarySchema> {
  return { name, version, status, error: error ?? null, createdAt, createdBy };
}

function tableOf({ table, split, dictionary, choices }: Contents): z.infer<typeof tableSchema> {
  const { rows, columns, target = null, idColumn = null } = table;
  return { rows: rows.train + (rows.test ?? 0), columns, split, target, idColumn, dictionary, choices };
}

export async function viewVersion(storage: Storage, record: VersionRecord): Promise<DatasetVersion> {
  const contents = await contentsOf(storage, record);
  return { ...summaryOf(record), ...(contents && tableOf(contents)) };
}

/** Undefined until a version is ready. */
export async function viewDataset(storage: Storage, name: string): Promise<Dataset | undefined> {
  const current = await currentVersion(storage, name);
  return current && { ...summaryOf(current.record), ...tableOf(current.contents) };
}
