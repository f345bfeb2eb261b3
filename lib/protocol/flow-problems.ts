import { advice, clip, list, quote } from "../base/phrases.ts";
import { type Problem, pathOf } from "../base/problem.ts";
import { mostTurns } from "./bounds.ts";
import { clausesOf, isComparison, type Source, sourceOf } from "./conditions.ts";
import { mismatch, type Shape } from "./fields.ts";
import { type Condition, flowKeys, type Test } from "./flow-schema.ts";
import { isOnLoop, isTeam, leadsTo } from "./graph.ts";
import { deadlockedLoops, loopsAround, loopsOf } from "./loops.ts";
import type { Subject } from "./salvage.ts";
import type { Protocol, ProtocolNode } from "./schema.ts";
import { declarationProblem, shapeOf } from "./scope.ts";
import { isWiringKnown, unknownNodeMessage } from "./wiring.ts";

const MAX_NESTED_LOOPS = 4;
const MAX_TURNS = 10_000_000;
const MAP_KEYS = ["maxItems", "concurrency", "onItemFailure"] as const;

/** What is wrong with `when`, `each` and `loop`. */
export function* flowProblems(subject: Subject): Generator<Problem> {
  const { protocol, lost } = subject;
  if (lost.has("strategy")) return;
  if (isTeam(protocol)) return yield* teamProblems(protocol);
  for (const [id, node] of Object.entries(protocol.nodes)) {
    yield* conditionProblems(subject, id, node.when, ["when"]);
    yield* mapProblems(subject, id, node);
    yield* conditionProblems(subject, id, node.loop?.while, ["loop", "while"]);
    const message = node.loop && loopTargetProblem(subject, id, node.loop.to);
    if (message) yield { path: pathOf("nodes", id, "loop", "to"), message };
  }
  const hasCycle = Object.keys(protocol.nodes).some((id) => isOnLoop(protocol, id));
  if (isWiringKnown(subject) && !hasCycle) yield* nestingProblems(protocol);
}

function* teamProblems({ nodes, strategy }: Protocol): Generator<Problem> {
  const remedy = "use strategy: sequential or pipeline, whose protocol nodes can run a team";
  for (const [id, node] of Object.entries(nodes)) {
    if (["tool", "protocol", "person"].includes(node.type)) {
      yield {
        path: pathOf("nodes", id, "type"),
        message: `a ${node.type} node cannot be part of a ${strategy} team; ${remedy}`,
      };
    }
    for (const key of Object.keys(flowKeys).filter((each) => each in node)) {
      yield { path: pathOf("nodes", id, key), message: `does not apply in a ${strategy} team; ${remedy}` };
    }
  }
}

function sourceProblem(subject: Subject, id: string, source: Source, mayBeOwn: boolean): string | undefined {
  const problem = declarationProblem(subject, source);
  if (problem || source.kind === "input") return problem;
  if (source.node === id) return mayBeOwn ? undefined : `${clip(id)} has not run yet when this is read`;
  if (!isWiringKnown(subject) || leadsTo(subject.protocol, source.node, id)) return undefined;
  return `${clip(source.node)} is not an ancestor of ${clip(id)}; add edges that lead from it to ${clip(id)}`;
}

function* conditionProblems(
  subject: Subject,
  id: string,
  condition: Condition | undefined,
  keys: string[],
): Generator<Problem> {
  for (const [index, clause] of clausesOf(condition).entries()) {
    for (const [written, test] of Object.entries(clause)) {
      const source = sourceOf(written);
      const message =
        sourceProblem(subject, id, source, keys[0] === "loop") ?? testProblem(shapeOf(subject, source), test);
      if (message)
        yield { path: pathOf("nodes", id, ...keys, ...(Array.isArray(condition) ? [index] : []), written), message };
    }
  }
}

function testProblem(shape: Shape | undefined, test: Test): string | undefined {
  if (!shape) return undefined;
  const { not = null, ...bounds } = isComparison(test) ? test : { not: test };
  const [bound] = Object.keys(bounds);
  if (bound !== undefined && shape.type !== "integer" && shape.type !== "number") {
    return `${bound} compares numbers, and this has the type ${shape.type}`;
  }
  for (const value of [not].flat().filter((each) => each !== null)) {
    if (shape.type === "array" || shape.type === "object") {
      return `has the type ${shape.type}, which can be tested only for null; a script can compute a field to test`;
    }
    const problem = mismatch({ type: shape.type }, value);
    if (problem) return `${quote(String(value))} can never match: a value here ${problem}`;
    if (shape.enum && !shape.enum.includes(value)) {
      return `is never ${quote(String(value))}; ${advice(String(value), shape.enum.map(String), "values")}`;
    }
  }
  return undefined;
}

function* mapProblems(subject: Subject, id: string, node: ProtocolNode): Generator<Problem> {
  const path = pathOf("nodes", id, "each");
  if (node.each === undefined) {
    const stray = MAP_KEYS.filter((key) => node[key] !== undefined && !subject.lost.has(path));
    for (const key of stray) yield { path: pathOf("nodes", id, key), message: "applies only to a node that has each" };
    return;
  }
  const source = sourceOf(node.each);
  const { type = "array" } = shapeOf(subject, source) ?? {};
  const message =
    sourceProblem(subject, id, source, false) ??
    (type === "array" ? undefined : `must name a list, and ${node.each} has the type ${type}`);
  if (message) yield { path, message };
}

function loopTargetProblem(subject: Subject, id: string, to: string): string | undefined {
  const { protocol } = subject;
  if (!Object.hasOwn(protocol.nodes, to)) return unknownNodeMessage(protocol, to);
  if (to === id || !isWiringKnown(subject) || leadsTo(protocol, to, id)) return undefined;
  return `a loop goes back to this node or to one of its ancestors, and no edges lead from ${clip(to)} to ${clip(id)}`;
}

function* nestingProblems(protocol: Protocol): Generator<Problem> {
  const loops = loopsOf(protocol);
  const at = (end: string): string => pathOf("nodes", end, "loop");
  for (const [index, { end, body }] of loops.entries()) {
    const crossed = loops.slice(0, index).find((larger) => {
      const shared = body.filter((id) => larger.body.includes(id));
      return shared.length > 0 && shared.length < body.length;
    });
    const problem = crossed
      ? `crosses the loop from ${clip(crossed.end)} to ${clip(crossed.to)}; one must lie inside the other, or apart from it`
      : loopsAround(protocol, end).length > MAX_NESTED_LOOPS && `loops nest at most ${MAX_NESTED_LOOPS} deep`;
    if (problem) return yield { path: at(end), message: problem };
  }
  const [stuck, ...others] = deadlockedLoops(protocol);
  if (stuck) {
    const ends = list([stuck, ...others].map(({ end }) => end));
    yield {
      path: at(stuck.end),
      message: `the loops of ${ends} cross: each needs a node that waits for another to end`,
    };
  }
  const busiest = Object.keys(protocol.nodes).find((id) => mostTurns(protocol, id) > MAX_TURNS);
  if (busiest !== undefined) {
    const message = `could run more than ${MAX_TURNS.toLocaleString("en")} times; lower maxItems, or a loop's max`;
    yield { path: pathOf("nodes", busiest), message };
  }
}
