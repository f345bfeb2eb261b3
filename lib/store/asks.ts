import { z } from "zod";

// What a turn asks of a person, and what a person may answer. Journals and requests both hold these.

const valuesSchema = z.record(z.string(), z.unknown());
const MAX_TEXT = 20_000;

export const requestKindSchema = z.enum(["approval", "question", "form"]);

export const askSchema = z.object({
  kind: requestKindSchema,
  tool: z.string().optional(),
  arguments: valuesSchema.optional(),
  /** An agent's question, or a form's prompt. */
  question: z.string().optional(),
  /** A form's declarations. */
  fields: valuesSchema.optional(),
});
export type Ask = z.infer<typeof askSchema>;

export const answerKeys = {
  approved: z.boolean().optional().describe("For an approval"),
  arguments: valuesSchema.optional().describe("With `approved: true`: the call is made with these instead"),
  reason: z.string().trim().max(MAX_TEXT).optional().describe("With `approved: false`: the model reads it"),
  text: z.string().trim().min(1).max(MAX_TEXT).optional().describe("For a question"),
  fields: valuesSchema.optional().describe("For a form"),
};

export const answerSchema = z.strictObject(answerKeys).meta({ id: "Answer" });
export type Answer = z.infer<typeof answerSchema>;
