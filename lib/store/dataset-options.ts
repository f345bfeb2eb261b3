import { z } from "zod";
import { columnSchema } from "./tables.ts";

const fileFormatSchema = z.enum(["csv", "tsv", "jsonl", "parquet"]);
export type FileFormat = z.infer<typeof fileFormatSchema>;

const decimalSchema = z.enum([".", ","]);
export type Decimal = z.infer<typeof decimalSchema>;

const dateOrderSchema = z.enum(["dmy", "mdy"]);
export type DateOrder = z.infer<typeof dateOrderSchema>;

/** How to read a file. Each option decides one thing that a file can leave ambiguous. */
export const readOptionsSchema = z
  .strictObject({
    format: fileFormatSchema.describe("By default, what the file's extension says."),
    encoding: z.string().min(1).describe("Such as utf-16le or windows-1252. The default is utf-8."),
    delimiter: z
      .string()
      .regex(/^(tab|\\t|[\t !#-~])$/, 'must be "tab" or one ASCII character other than a double quote')
      .describe('The character between fields, or "tab".'),
    decimal: decimalSchema.describe("The decimal mark. The other of the two may then group thousands."),
    dateOrder: dateOrderSchema.describe("Whether 01/02/2024 has the day first or the month."),
    skip: z.number().int().min(0).describe("The number of lines above the header."),
    nullValues: z.array(z.string()).describe("Texts that mean a missing value, as an empty field does."),
    types: z.record(z.string(), columnSchema.shape.type).describe("Types by column name, instead of inferred ones."),
  })
  .partial()
  .meta({ id: "ReadOptions" });
export type ReadOptions = z.infer<typeof readOptionsSchema>;

export const splitOptionsSchema = z
  .strictObject({
    testSize: z.number().gt(0).lt(1).describe("The share of the rows that goes to the test half."),
    seed: z.number().int().default(0).describe("The same table and seed always give the same split."),
    groupColumn: z.string().min(1).optional().describe("Rows with the same value in this column stay in one half."),
  })
  .meta({ id: "SplitOptions" });
export type SplitOptions = z.infer<typeof splitOptionsSchema>;

/** What was decided while reading a file. Fields that don't apply to its format are left out. */
export const choicesSchema = z
  .object({
    format: fileFormatSchema,
    encoding: z.string().optional(),
    delimiter: z.string().optional(),
    decimal: decimalSchema.optional(),
    skippedLines: z.number().int().optional().describe("Lines above the header, such as a title."),
    blankRows: z.number().int().optional().describe("Rows that were skipped because they hold nothing."),
    notes: z.array(z.string()).describe("Other decisions that are worth a look."),
  })
  .meta({ id: "ReadChoices" });
export type Choices = z.infer<typeof choicesSchema>;

/** How a table came to have two halves. */
export const splitSchema = z
  .object({
    train: z.number().int().describe("Rows in the train half."),
    test: z.number().int().describe("Rows in the test half."),
    method: z.enum(["group", "stratified", "random", "uploaded"]),
    seed: z.number().int().optional(),
    testSize: z.number().optional().describe("The share that was asked for."),
    groupColumn: z.string().optional(),
  })
  .meta({ id: "Split" });
export type Split = z.infer<typeof splitSchema>;
