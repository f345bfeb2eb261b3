import { quote } from "../../base/phrases.ts";
import type { Problem } from "../../base/problem.ts";
import { type AnswerRule, answerByRule, answerProblem } from "../../protocol/answers.ts";
import type { Protocol } from "../../protocol/schema.ts";
import { waitsOf } from "../../protocol/waiting.ts";

const EXAMPLES = { approval: "approved: false", question: "text: …", form: "fields: { … }" };

/** Nobody watches a sweep, so every request that its runs can make needs a rule that answers it. */
export function unansweredProblem(protocol: Protocol, rules: AnswerRule[] = []): Problem | undefined {
  for (const { node, of, kind, tool } of waitsOf(protocol)) {
    const answer = answerByRule(rules, node, { kind, tool });
    const subject = `${node}'s ${kind}${tool === undefined ? "" : ` of ${quote(tool)}`}`;
    if (!answer) {
      return {
        path: "answers",
        message: `needs a rule for ${subject}, since a sweep can't wait for a person. Add { node: ${node}, ${EXAMPLES[kind]} }`,
      };
    }
    const problem = answerProblem({ kind, fields: of.type === "person" ? of.output : undefined }, answer);
    if (problem)
      return { path: "answers", message: `the rule for ${subject} doesn't fit: ${problem.path}: ${problem.message}` };
  }
  return undefined;
}
