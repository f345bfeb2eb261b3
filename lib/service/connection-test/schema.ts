import { z } from "zod";
import { modelSettingsSchema } from "../../protocol/schema.ts";
import { usageSchema } from "../../store/usage.ts";

/** Room for a reasoning model to think about a trivial question, and little enough to bound the bill. */
export const CHECK_MAX_TOKENS = 2048;

const checkNameSchema = z.enum(["plain", "tool", "structured"]).meta({ id: "CheckName" });
export type CheckName = z.infer<typeof checkNameSchema>;

export const checkRequestSchema = z
  .strictObject({
    model: z
      .string()
      .regex(/^\S{1,2048}$/, "must be a model id, such as gpt-5-mini")
      .describe("The model's id, without the connection's name"),
    check: checkNameSchema.describe("`tool` makes two model calls, and the others one"),
    settings: z
      .strictObject(modelSettingsSchema.pick({ temperature: true, maxTokens: true, effort: true }).shape)
      .optional()
      .describe(`As in a protocol. maxTokens is ${CHECK_MAX_TOKENS} by default`),
    timeoutSeconds: z
      .number()
      .min(0.001)
      .max(900)
      .optional()
      .describe("Shortens the check's time limit, which is 25 on AWS and 270 locally"),
  })
  .meta({ id: "NewConnectionCheck" });
export type CheckRequest = z.infer<typeof checkRequestSchema>;

const findingSchema = z
  .object({
    code: z.string().describe("Such as bad_credentials, unknown_model or price_unknown"),
    message: z.string().describe("What happened. It may quote the provider"),
    advice: z.string().optional().describe("What to change"),
    connectionYaml: z.string().optional().describe("The keys that the advice says to add to the connection"),
  })
  .meta({ id: "CheckFinding" });
export type Finding = z.infer<typeof findingSchema>;

export const checkResultSchema = z
  .object({
    check: checkNameSchema,
    passed: z.boolean(),
    problem: findingSchema.optional().describe("Why it failed"),
    warnings: z.array(findingSchema),
    skipRest: z.boolean().describe("True if later checks would fail for the same reason"),
    reply: z.string().optional().describe("The start of the model's last text"),
    scripted: z.boolean().describe("True if a scripted connection, and not a model, gave the replies"),
    usage: usageSchema,
    durationMs: z.number().int(),
  })
  .meta({ id: "ConnectionCheck" });
export type CheckResult = z.infer<typeof checkResultSchema>;
