import { z } from "zod";
import { quote } from "../base/phrases.ts";

export const MAX_STAGES = 20;

export const stageIdSchema = z
  .string()
  .regex(/^[A-Za-z][\w-]{0,47}$/, "a stage id starts with a letter, and has at most 48 letters, digits, _ and -")
  .refine(
    (id) => id !== "raw" && id !== "split",
    '"raw" and "split" name the versions before the first stage; choose another id',
  );

export const labelSchema = z.string().regex(/^(?!\s*$).{1,200}$/, "must be one line of 1 to 200 characters");

/** Strict, so that a typo is an error rather than a skipped check. */
const gateSchema = z.strictObject({
  missing: z.literal("none").optional().describe("`none`: no column but the id column may have a missing value"),
  columns: z
    .enum(["subset_of_input", "non_increasing"])
    .optional()
    .describe("`subset_of_input`: no new column; `non_increasing`: no more columns than the stage's input has"),
  rows: z.literal("preserved").optional().describe("`preserved`: as many rows as the stage's input has"),
});

const declaredStageSchema = z.strictObject({
  id: stageIdSchema.describe("What a node's `stage` names; part of the version's name, as in v1_dc"),
  label: labelSchema.optional().describe("Shown to people and to agents; the id by default"),
  fixedInput: z.boolean().default(false).describe("Whether each transform starts again from the stage's input"),
  gate: gateSchema.default({}).describe("What a version must satisfy to be accepted"),
});

export const stagesSchema = z.union([
  z.literal("tabular_ml", "must be tabular_ml, or a list of stages"),
  z.array(declaredStageSchema).min(1).max(MAX_STAGES).superRefine(checkUniqueIds),
]);

export type Gate = z.infer<typeof gateSchema>;
export type DeclaredStage = z.infer<typeof declaredStageSchema>;

function checkUniqueIds(stages: DeclaredStage[], context: z.RefinementCtx): void {
  const seen = new Set<string>();
  for (const [index, { id }] of stages.entries()) {
    const message = `an earlier stage has the id ${quote(id)}; give each its own`;
    if (seen.has(id)) context.addIssue({ code: "custom", path: [index, "id"], message });
    seen.add(id);
  }
}
