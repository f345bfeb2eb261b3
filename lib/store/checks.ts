import { z } from "zod";
import { nameSchema } from "../base/names.ts";
import { pathSchema } from "./tree-paths.ts";

// A check is stored both in a backlog's definition and in the order that a runner is given.

export const patternSchema = z
  .string()
  .max(1000)
  .superRefine((pattern, context) => {
    try {
      new RegExp(pattern, "m");
    } catch (error) {
      context.addIssue({ code: "custom", message: `is not a regular expression: ${String(error).split(": ").at(-1)}` });
    }
  });

export const checkSchema = z
  .strictObject({
    exists: pathSchema.optional().describe("A file or a folder that must exist"),
    matches: z
      .strictObject({ path: pathSchema, pattern: patternSchema })
      .optional()
      .describe("A file in which a JavaScript regular expression must match; ^ and $ match at each line"),
    command: nameSchema.optional().describe("A command that must succeed, by its name in the runner's configuration"),
  })
  .refine((check) => Object.keys(check).length === 1, "must have exactly one of exists, matches and command")
  .meta({ id: "Check" });
export type Check = z.infer<typeof checkSchema>;
