import { z } from "zod";
import { isObject } from "../../../base/json.ts";
import { parseWith } from "../../../base/problem.ts";
import { invalid } from "../failure.ts";
import { readDocumentFile } from "./document-file.ts";

type Dictionary = Record<string, string>;

/** Other keys are dropped: a codebook's statistics would leak the test half to agents. */
const entrySchema = z.object({
  name: z.string(),
  description: z.string().nullish(),
  units: z.string().nullish(),
  codes: z.string().nullish(),
});

const entriesSchema = z
  .array(entrySchema)
  .transform(
    (entries): Dictionary =>
      Object.fromEntries(
        entries.map((entry) => [entry.name, meaningOf(entry)]).filter(([, meaning]) => meaning !== ""),
      ),
  );
const codebookSchema = z.object({ columns: entriesSchema }).transform(({ columns }) => columns);
const meaningsSchema = z.record(z.string(), z.string(), {
  error: "must be YAML or JSON that gives each column's name a meaning, or lists `columns`",
});

/** A map from column to meaning, or a codebook: a list of columns, alone or under `columns`. */
export async function readDictionary(file: string): Promise<Dictionary> {
  const { value, locate } = await readDocumentFile(file);
  const dictionary = parseWith(schemaFor(value), value);
  if (!dictionary.ok) throw invalid(dictionary.problems.map(locate));
  return dictionary.value;
}

function schemaFor(value: unknown): z.ZodType<Dictionary> {
  if (Array.isArray(value)) return entriesSchema;
  return isObject(value) && Array.isArray(value.columns) ? codebookSchema : meaningsSchema;
}

function meaningOf({ description, units, codes }: z.infer<typeof entrySchema>): string {
  return [description, units && `(units: ${units})`, codes && `(codes: ${codes})`].filter(Boolean).join(" ");
}
