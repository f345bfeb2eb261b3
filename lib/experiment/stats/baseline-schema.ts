import { z } from "zod";

// Sums of squares of anything larger overflow.
const valueSchema = z.number().min(-1e90).max(1e90);
const nameSchema = z.string().max(2000);
const count = z.number().int();

export const baselineSchema = z
  .strictObject({
    metric: z.string().max(200),
    unit: z.enum(["case", "replicate"]).optional().describe("What the ids in `values` name; `case` by default"),
    cells: z
      .array(
        z.strictObject({
          cell: nameSchema.describe("Its label"),
          values: z
            .array(z.tuple([nameSchema, valueSchema]))
            .describe(
              "Each case's id, and the mean of its replicates. Without cases, each replicate's number and value",
            ),
          missing: z
            .array(z.tuple([nameSchema, z.number().min(0).max(1)]))
            .optional()
            .describe("Each case in which only some replicates had a value, and the share that had none"),
        }),
      )
      .max(1000),
  })
  .meta({ id: "Baseline", description: "One metric's earlier results, to compare the current ones with." });
export type Baseline = z.infer<typeof baselineSchema>;

const verdictSchema = z.enum(["no_worse", "worse", "unclear"]);
export type Verdict = z.infer<typeof verdictSchema>;

const changeSchema = z.object({ case: z.string(), before: z.number(), after: z.number() });
export type CaseChange = z.infer<typeof changeSchema>;

const cellComparisonSchema = z.object({
  cell: z.string(),
  verdict: verdictSchema.describe(
    "`no_worse` if the interval is within the margin or no case got worse; else `worse` if it excludes no change",
  ),
  n: count.describe("The cases compared or, without cases, the current replicates"),
  before: z.number().nullable(),
  after: z.number().nullable(),
  difference: z.number().nullable().describe("`after` minus `before`"),
  low: z.number().nullable().describe("The lower end of the difference's interval, at the level `alpha`"),
  high: z.number().nullable(),
  needed: count.nullable().describe("If unclear: about how large `n` must be to settle it, should the difference hold"),
  lost: count.describe("Runs that failed or gave no value. Each counts as the metric's worst value"),
  pending: count.describe("Runs that the comparison still lacks"),
  complete: z
    .boolean()
    .describe("False if runs are pending, or lost where the metric has no worst value. It is then never `no_worse`"),
  worseCount: count,
  betterCount: count,
  worse: z.array(changeSchema).describe("The largest change first. Over HTTP, a very long list is cut short"),
  better: z.array(changeSchema),
});
export type CellComparison = z.infer<typeof cellComparisonSchema>;

export const baselineComparisonSchema = z
  .object({
    metric: z.string(),
    direction: z.enum(["maximize", "minimize"]),
    unit: z.enum(["case", "replicate"]),
    margin: z.number(),
    alpha: z.number().describe("The two-sided level of the intervals"),
    verdict: verdictSchema.describe("The worst of the cells'"),
    complete: z.boolean().describe("Whether every cell is"),
    cells: z.array(cellComparisonSchema),
    notes: z.array(z.string()).describe("What was left out or assumed, in plain sentences"),
  })
  .meta({ id: "BaselineComparison", description: "How each cell's primary metric differs from a baseline." });
export type BaselineComparison = z.infer<typeof baselineComparisonSchema>;
