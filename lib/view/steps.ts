import { z } from "zod";
import { type Dated, type EntryOf, finishReasonSchema, roleSchema } from "../store/entries.ts";
import { usageSchema } from "../store/usage.ts";

const step = { sequence: z.number().int(), attempt: z.number().int(), createdAt: z.string() };
const call = { ...step, role: roleSchema, model: z.string(), durationMs: z.number() };

export const stepSchema = z
  .discriminatedUnion("type", [
    z.object({
      type: z.literal("model_call"),
      ...call,
      system: z.string().nullable(),
      prompt: z.string(),
      text: z.string(),
      finishReason: finishReasonSchema,
      usage: usageSchema,
      scripted: z.boolean(),
    }),
    z.object({ type: z.literal("model_fault"), ...call, code: z.string(), message: z.string() }),
    z.object({ type: z.literal("verdict"), ...step, approved: z.boolean(), feedback: z.string() }),
  ])
  .meta({ id: "Step" });
export type Step = z.infer<typeof stepSchema>;

export function stepsOf(entries: readonly Dated[]): Step[] {
  const steps: Step[] = [];
  let attempt = 0;
  let opening: EntryOf<"prompt"> | undefined;
  for (const entry of entries) {
    if (entry.type === "prompt") {
      opening = entry;
      if (entry.role === "agent") attempt++;
    }
    if (!opening) continue;
    const { role, model, system = null, prompt } = opening;
    const head = { sequence: steps.length + 1, attempt, createdAt: entry.at };
    if (entry.type === "reply") {
      const { text, finishReason, usage, scripted, durationMs } = entry;
      steps.push({
        type: "model_call",
        ...head,
        role,
        model,
        system,
        prompt,
        text,
        finishReason,
        usage,
        scripted,
        durationMs,
      });
    } else if (entry.type === "fault") {
      const { code, message, durationMs } = entry;
      steps.push({ type: "model_fault", ...head, role, model, code, message, durationMs });
    } else if (entry.type === "verdict") {
      steps.push({ type: "verdict", ...head, approved: entry.approved, feedback: entry.feedback });
    }
  }
  return steps;
}
