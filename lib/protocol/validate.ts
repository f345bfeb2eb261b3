import type { Steps } from "../base/pace.ts";
import { list, quote } from "../base/phrases.ts";
import { collect, type Problem, parseWith, pathOf } from "../base/problem.ts";
import { agentNodes, isPython, ownModelsOf, splitModel, splitTool } from "./agent.ts";
import { childOf } from "./children.ts";
import { dataProblems, type KnownDatasets } from "./data-problems.ts";
import { fileProblems } from "./file/problems.ts";
import { flowProblems } from "./flow-problems.ts";
import { predecessors } from "./graph.ts";
import { defaultProblems } from "./inputs.ts";
import { childNodes, childProblems, type KnownProtocols, linkChildren } from "./linking.ts";
import { parseSource } from "./outputs.ts";
import { type ParsedParts, parseNodes, splitParsed } from "./parsed-parts.ts";
import { referenceProblems } from "./reference-problems.ts";
import { roleOf } from "./roles.ts";
import { type Subject, salvage } from "./salvage.ts";
import { type Protocol, protocolSchema } from "./schema.ts";
import { declarationProblem } from "./scope.ts";
import { waitingProblems } from "./waiting.ts";
import { type CallsTools, warningsOf } from "./warnings.ts";
import { isWiringKnown, wiringProblems } from "./wiring.ts";

export type ValidationContext = {
  modelConnections: ReadonlySet<string>;
  toolConnections: ReadonlySet<string>;
  datasets: KnownDatasets;
  protocols?: KnownProtocols;
  callsTools?: CallsTools;
};

/** `protocol` is set whenever the shape is right. It may be published only if there are no problems. */
export type Validation = { protocol?: Protocol; problems: Problem[]; warnings: Problem[] };

/** Checks all that can be known before a run, and reports every problem at once. */
export function validateProtocol(document: unknown, context: ValidationContext, parts: ParsedParts = {}): Validation {
  const { rest, restore } = splitParsed(document, parts);
  const parsed = parseWith(protocolSchema, rest);
  const shapeProblems = parsed.ok ? [] : parsed.problems;
  const read = parsed.ok ? { protocol: parsed.value, lost: new Set<string>() } : salvage(rest);
  if (!read) return { problems: shapeProblems, warnings: [] };
  const subject = { ...read, protocol: linkChildren(restore(read.protocol), context.protocols) };
  return {
    ...(parsed.ok && { protocol: subject.protocol }),
    problems: collect(
      shapeProblems,
      wiringProblems(subject),
      nodeProblems(subject),
      fileProblems(subject),
      flowProblems(subject),
      waitingProblems(subject),
      childProblems(subject, context.protocols),
      inheritedProblems(subject.protocol, context),
      modelProblems(subject, context),
      toolProblems(subject, context),
      dataProblems(subject, context.datasets),
      runnerProblems(subject),
      defaultProblems(subject.protocol),
      outputProblems(subject),
    ),
    warnings: collect(warningsOf(subject, context.callsTools)),
  };
}

/** `validateProtocol` as pausable steps, so that a server stays responsive. */
export function* validateInSteps(given: unknown, context: ValidationContext): Steps<Validation> {
  const { document, parts } = yield* parseNodes(given);
  yield;
  return validateProtocol(document, context, parts);
}

function* nodeProblems(subject: Subject): Generator<Problem> {
  const { protocol, lost } = subject;
  if (Object.keys(protocol.nodes).length === 0) yield { path: "nodes", message: "must have at least one node" };

  const isWired = isWiringKnown(subject);
  for (const [id, { prompt, output, each, attach }] of agentNodes(protocol)) {
    const at = (key: string): string => pathOf("nodes", id, key);
    const isBlank = !prompt?.trim() && Object.keys(output).length === 0 && each === undefined && !attach?.length;
    if (isBlank && isWired && !lost.has(at("prompt")) && !lost.has(at("output"))) {
      const where = whyPromptIsNeeded(protocol, id);
      if (where) yield { path: at("prompt"), message: `is required ${where}: its message would be empty` };
    }
    yield* referenceProblems(subject, id, isWired);
  }
  for (const [id, { type }] of Object.entries(protocol.nodes)) {
    if (type !== "agent") yield* referenceProblems(subject, id, isWired);
  }
}

/** A child was valid when it was published, but a connection or a dataset may have gone since. */
function* inheritedProblems(protocol: Protocol, context: ValidationContext): Generator<Problem> {
  const checked = new Set<Protocol>();
  for (const [id] of childNodes(protocol)) {
    const child = childOf(protocol, id)?.protocol;
    if (!child || checked.has(child)) continue;
    checked.add(child);
    for (const { path, message } of validateProtocol(child, context, child).problems) {
      yield { path: pathOf("nodes", id, "protocol"), message: `in ${child.name}, ${path}: ${message}` };
    }
  }
}

/** If the node receives no other node's output, and so needs a prompt, a phrase that says why for the error. */
function whyPromptIsNeeded(protocol: Protocol, id: string): string | undefined {
  const role = roleOf(protocol, id);
  if (role === "lead") return "of the lead";
  return role === "step" && predecessors(protocol, id).length === 0 ? "where no edge leads to the node" : undefined;
}

function* modelProblems({ protocol, lost }: Subject, { modelConnections }: ValidationContext): Generator<Problem> {
  for (const [id, node] of agentNodes(protocol)) {
    const path = pathOf("nodes", id, "model");
    if ((node.model ?? protocol.model) !== undefined || lost.has(path) || lost.has("model")) continue;
    yield { path, message: "is required: name a model here, or a default one at the top of the protocol" };
  }
  for (const { path, model } of ownModelsOf(protocol)) {
    const message = connectionProblem("model", splitModel(model).connection, modelConnections);
    if (message) yield { path, message };
  }
}

function* toolProblems({ protocol, lost }: Subject, { toolConnections }: ValidationContext): Generator<Problem> {
  for (const [id, node] of Object.entries(protocol.nodes)) {
    const tools = node.type === "agent" ? node.tools : node.type === "tool" ? [node.tool] : [];
    for (const [index, tool] of tools.entries()) {
      const path = node.type === "tool" ? pathOf("nodes", id, "tool") : pathOf("nodes", id, "tools", index);
      const message = connectionProblem("tool", splitTool(tool).connection, toolConnections);
      if (message && !lost.has(path)) yield { path, message };
    }
  }
}

export function connectionProblem(
  kind: "model" | "tool",
  connection: string,
  known: ReadonlySet<string>,
): string | undefined {
  if (known.has(connection)) return undefined;
  const hint = known.size > 0 ? `the known ones are ${list([...known].sort())}` : "none has been added yet";
  return `unknown ${kind} connection ${quote(connection)}; ${hint}`;
}

function* outputProblems(subject: Subject): Generator<Problem> {
  for (const [name, source] of Object.entries(subject.protocol.outputs ?? {})) {
    const message = declarationProblem(subject, { kind: "field", ...parseSource(source) });
    if (message) yield { path: pathOf("outputs", name), message };
  }
}

function* runnerProblems({ protocol, lost }: Subject): Generator<Problem> {
  const [id] = Object.entries(protocol.nodes).find(([, node]) => isPython(node)) ?? [];
  if (id === undefined || protocol.runner || lost.has("runner")) return;
  yield {
    path: "runner",
    message: `is required, as ${id} is Python, which runs on a runner: add runner: { pool: <name> }`,
  };
}
