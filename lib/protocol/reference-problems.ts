import { own } from "../base/json.ts";
import { clip, quote } from "../base/phrases.ts";
import { type Problem, pathOf } from "../base/problem.ts";
import { nodeOf } from "./agent.ts";
import { childOf } from "./children.ts";
import { mismatch } from "./fields.ts";
import { malformedMessage, parseTemplate, type Reference, referencesIn, tokenOf } from "./references.ts";
import type { Subject } from "./salvage.ts";
import { declarationProblem, innerProblem, itemShapeOf, mayBeAbsent, scopeProblem } from "./scope.ts";
import { templatesOf } from "./templates.ts";

/** What is wrong with the references in a node's texts. Unless `isWired`, omits what a dropped edge could have caused. */
export function* referenceProblems(subject: Subject, id: string, isWired: boolean): Generator<Problem> {
  const node = nodeOf(subject.protocol, id);
  for (const { keys, text } of templatesOf(node)) {
    const checked = new Set<string>();
    const reported = new Set<string>();
    let end = 0;
    for (const part of parseTemplate(text, node.each !== undefined)) {
      const offset = end;
      end += part.source.length;
      if (part.kind === "text" || checked.has(part.source)) continue;
      checked.add(part.source);
      const message =
        part.kind === "malformed" ? malformedMessage(part.source) : problemOf(subject, id, part.reference, isWired);
      if (message === undefined || reported.has(message)) continue;
      reported.add(message);
      yield { path: pathOf("nodes", id, ...keys), message, offset };
    }
  }
  yield* literalProblems(subject, id);
}

function problemOf(subject: Subject, id: string, reference: Reference, isWired: boolean): string | undefined {
  const { protocol } = subject;
  if (reference.kind === "item") {
    const shape = itemShapeOf(subject, id);
    return shape && innerProblem(shape, "item", reference.path, quote);
  }
  const problem = declarationProblem(subject, reference) ?? scopeProblem(protocol, id, reference, isWired);
  if (problem || !isWired || !("node" in reference) || reference.isOptional) return problem;
  if (!mayBeAbsent(protocol, id, reference)) return undefined;
  const optional = tokenOf(reference).replace("}}", "|optional}}");
  return `${clip(reference.node)} may not have run when ${clip(id)} does; write ${optional} to insert nothing then`;
}

/** A child's input that holds no reference can be checked now. The others are checked when the child starts. */
function* literalProblems({ protocol }: Subject, id: string): Generator<Problem> {
  const node = nodeOf(protocol, id);
  if (node.type !== "protocol") return;
  for (const [name, declared] of Object.entries(childOf(protocol, id)?.protocol.inputs ?? {})) {
    const value = own(node.input, name) ?? null;
    const isFilled = typeof value === "string" && !referencesIn(value, node.each !== undefined).next().done;
    const message = value === null || isFilled || declared.type === "file" ? undefined : mismatch(declared, value);
    if (message) yield { path: pathOf("nodes", id, "input", name), message };
  }
}
