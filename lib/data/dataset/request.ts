import { z } from "zod";
import { nameSchema } from "../../base/names.ts";
import type { Storage } from "../../platform/platform.ts";
import { readBody } from "../../store/body.ts";
import { readOptionsSchema, splitOptionsSchema } from "../../store/dataset-options.ts";
import type { VersionRecord } from "../../store/datasets.ts";

const fileSchema = z
  .strictObject({
    name: z.string().min(1).max(255).describe("Its extension gives the format"),
    bytes: z.number().int().positive("the file is empty").describe("Its exact size"),
  })
  .meta({ id: "DatasetFile" });

export const newDatasetSchema = z
  .strictObject({
    name: nameSchema,
    file: fileSchema,
    testFile: fileSchema.optional().describe("The test half, when `file` is the train half"),
    target: z.string().min(1).optional().describe("The column to predict"),
    idColumn: z.string().min(1).optional().describe("A column that names each row, and is never a feature"),
    dictionary: z.record(z.string(), z.string()).optional().describe("What each column means, by its name"),
    split: splitOptionsSchema.optional(),
    ...readOptionsSchema.shape,
  })
  .refine(({ split, testFile }) => !(split && testFile), {
    path: ["split"],
    error: "a dataset with a test file is already split; leave out one of the two",
  })
  .refine(({ target, idColumn }) => target === undefined || target !== idColumn, {
    path: ["idColumn"],
    error: "the id column can't also be the target",
  })
  .meta({ id: "NewDataset" });
export type NewDataset = z.infer<typeof newDatasetSchema>;

export function requestOf({ blobs }: Storage, record: VersionRecord): Promise<NewDataset> {
  return readBody(blobs, record.request, newDatasetSchema);
}
