import { z } from "zod";
import type { Problem } from "../base/problem.ts";
import { type Answer, type Ask, answerKeys } from "../store/asks.ts";
import { covers } from "./approvals.ts";
import { fieldValues } from "./field-values.ts";
import { outputSchema } from "./fields.ts";
import { toolRefSchema } from "./people-schema.ts";

const KEYS_OF = { approval: ["approved", "arguments", "reason"], question: ["text"], form: ["fields"] } as const;
const NOUNS = { approval: "an approval", question: "a question", form: "a form" };

/** Why this can't be the answer to that. */
export function answerProblem(
  { kind, fields = {} }: Pick<Ask, "kind" | "fields">,
  answer: Answer,
): Problem | undefined {
  const keys: readonly string[] = KEYS_OF[kind];
  const [required] = KEYS_OF[kind];
  const stray = Object.keys(answer).find((key) => !keys.includes(key));
  if (stray) return { path: stray, message: `doesn't apply: this is ${NOUNS[kind]}, which takes ${required}` };
  if (answer[required] === undefined) return { path: required, message: `is required: this is ${NOUNS[kind]}` };
  if (answer.arguments && !answer.approved) return { path: "arguments", message: "go only with approved: true" };
  if (answer.reason !== undefined && answer.approved)
    return { path: "reason", message: "goes only with approved: false" };
  const filled = answer.fields && fieldValues(outputSchema.parse(fields), answer.fields);
  return filled && !filled.ok ? { path: "fields", message: filled.message } : undefined;
}

/** Stands in for a person in an experiment's runs. Its answer's keys say which kind of request it is for. */
export const answerRuleSchema = z.strictObject({
  node: z.string().max(64).optional().describe("Only requests of the node with this id"),
  tool: toolRefSchema.optional().describe("Only approvals of this tool"),
  ...answerKeys,
});
export type AnswerRule = z.infer<typeof answerRuleSchema>;

/** The answer of the first rule that is for this request. */
export function answerByRule(
  rules: readonly AnswerRule[],
  node: string,
  { kind, tool = "" }: Pick<Ask, "kind" | "tool">,
): Answer | undefined {
  const rule = rules.find(
    (each) => KEYS_OF[kind][0] in each && (each.node ?? node) === node && covers(each.tool ?? tool, tool),
  );
  if (!rule) return undefined;
  const { node: _node, tool: _tool, ...answer } = rule;
  return answer;
}
