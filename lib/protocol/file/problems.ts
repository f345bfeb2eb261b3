import { own } from "../../base/json.ts";
import { type Problem, pathOf } from "../../base/problem.ts";
import { agentNodes } from "../agent.ts";
import { childOf } from "../children.ts";
import { childNodes } from "../linking.ts";
import { parseTemplate, referencesIn } from "../references.ts";
import type { Subject } from "../salvage.ts";
import { declarationProblem, shapeOf } from "../scope.ts";
import { templatesOf } from "../templates.ts";
import { attachedInputs } from "./attach-schema.ts";

export function* fileProblems(subject: Subject): Generator<Problem> {
  for (const [id, node] of agentNodes(subject.protocol)) {
    yield* attachProblems(subject, node.attach, ["nodes", id, "attach"]);
    yield* attachProblems(subject, node.critic?.attach, ["nodes", id, "critic", "attach"]);
  }
  if (Object.values(subject.protocol.inputs).some(({ type }) => type === "file")) yield* insertionProblems(subject);
  yield* childFileProblems(subject);
}

function typeOf(subject: Subject, path: string[]): string | undefined {
  return shapeOf(subject, { kind: "input", path })?.type;
}

function* attachProblems(subject: Subject, attach: string[] | undefined, at: string[]): Generator<Problem> {
  for (const [index, name] of attachedInputs(attach).entries()) {
    const type = typeOf(subject, [name]) ?? "file";
    const message =
      declarationProblem(subject, { kind: "input", path: [name] }) ??
      (type === "file" ? undefined : `must name a file, and input.${name} has the type ${type}`);
    if (message) yield { path: pathOf(...at, index), message };
  }
}

/** The model would get the file's description, where its author meant the content. */
function* insertionProblems(subject: Subject): Generator<Problem> {
  for (const [id, node] of agentNodes(subject.protocol)) {
    for (const { keys, text } of templatesOf(node)) {
      const inputs = [...referencesIn(text)].flatMap((reference) =>
        reference.kind === "input" ? [reference.path] : [],
      );
      const [name] = inputs.find((path) => typeOf(subject, path) === "file") ?? [];
      if (name === undefined) continue;
      const message = `input.${name} is a file, which a prompt can't hold; send it with attach: [input.${name}], or write {{input.${name}.name}}`;
      yield { path: pathOf("nodes", id, ...keys), message };
    }
  }
}

/** A description from anywhere else, such as a model's field, would be one that nobody had checked. */
function* childFileProblems(subject: Subject): Generator<Problem> {
  for (const [id, node] of childNodes(subject.protocol)) {
    for (const [name, { type }] of Object.entries(childOf(subject.protocol, id)?.protocol.inputs ?? {})) {
      const value = own(node.input, name) ?? null;
      if (type !== "file" || value === null) continue;
      const [only, ...others] = typeof value === "string" ? parseTemplate(value) : [];
      const reference = only?.kind === "reference" && others.length === 0 ? only.reference : undefined;
      const isPassedOn = reference?.kind === "input" && reference.filter !== "fenced";
      if (isPassedOn && typeOf(subject, reference.path) === "file") continue;
      const message = 'is a file, so it must be one of this protocol\'s own, as in "{{input.invoice}}"';
      yield { path: pathOf("nodes", id, "input", name), message };
    }
  }
}
