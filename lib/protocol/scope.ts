import { own } from "../base/json.ts";
import { clip, list, quote } from "../base/phrases.ts";
import { pathOf } from "../base/problem.ts";
import { fieldsOf, nodeOf } from "./agent.ts";
import { mayBeSkipped } from "./branches.ts";
import { childOf } from "./children.ts";
import { type Source, sourceOf } from "./conditions.ts";
import { type Shape, shapeInside } from "./fields.ts";
import { isTeam, leadsTo, linksInto, walkOrder } from "./graph.ts";
import { nodesLoopingTo } from "./loops.ts";
import type { Target } from "./references.ts";
import { roleOf, sendersOf } from "./roles.ts";
import type { Subject } from "./salvage.ts";
import type { Protocol } from "./schema.ts";
import { unknownNodeMessage } from "./wiring.ts";

/** A node may refer to the run's inputs and its ancestors, not to nodes that merely run earlier. */
export function isInScope(protocol: Protocol, id: string, target: Target): boolean {
  if (target.kind === "input") return true;
  if (target.kind === "item" || target.kind === "index") return nodeOf(protocol, id).each !== undefined;
  if (!isTeam(protocol)) {
    const looping = nodesLoopingTo(protocol, id);
    if (target.kind === "previous") return linksInto(protocol, id).size > 0 || looping.length > 0;
    return (target.node !== id && leadsTo(protocol, target.node, id)) || looping.includes(target.node);
  }
  const role = roleOf(protocol, id);
  if (role !== "worker" && role !== "reviewer") return false;
  if (target.kind === "previous") return true;
  if (target.kind === "field" && roleOf(protocol, target.node) === "supervisor") return false;
  return sendersOf(protocol, id).includes(target.node);
}

export function targetsInScope(protocol: Protocol, id: string): Target[] {
  const inputs = Object.keys(protocol.inputs).map((name): Target => ({ kind: "input", path: [name] }));
  const outputs = walkOrder(protocol).flatMap((node): Target[] => [
    { kind: "output", node },
    ...Object.entries(fieldsOf(protocol, node))
      .flatMap(([name, field]) => pathsIn(field, [name]))
      .map((path): Target => ({ kind: "field", node, path })),
  ]);
  const item = itemShapeOf({ protocol, lost: new Set() }, id) ?? { type: "object" };
  const items = pathsIn(item, []).map((path): Target => ({ kind: "item", path }));
  const targets: Target[] = [...items, { kind: "index" }, ...inputs, { kind: "previous" }, ...outputs];
  return targets.filter((target) => isInScope(protocol, id, target));
}

/** Why the target is out of this node's scope. Unless `isWired`, omits what a dropped edge could have caused. */
export function scopeProblem(protocol: Protocol, id: string, target: Target, isWired: boolean): string | undefined {
  if ((target.kind !== "previous" && !("node" in target)) || isInScope(protocol, id, target)) return undefined;
  if (protocol.strategy === "peer")
    return "peers can refer only to inputs, because no other node is certain to have run";
  if (protocol.strategy === "supervisor") return isWired ? supervisedProblem(protocol, id, target) : undefined;
  const here = clip(id);
  if (target.kind === "previous") {
    return isWired ? `{{previous}} has nothing to insert, because no edge leads to ${here}` : undefined;
  }
  const there = clip(target.node);
  if (target.node === id) return `${here} cannot refer to its own output`;
  if (leadsTo(protocol, id, target.node)) return `${there} runs after ${here}, which can refer only to its ancestors`;
  return isWired ? `${there} is not an ancestor of ${here}; add edges that lead from it to ${here}` : undefined;
}

/** Undefined for a node without a role, which `wiringProblems` reports. */
function supervisedProblem(protocol: Protocol, id: string, target: Target): string | undefined {
  const role = roleOf(protocol, id);
  if (role === "supervisor") {
    return "the supervisor can refer only to inputs, because its prompts are first sent before any other node has run";
  }
  if (role === undefined || !("node" in target)) return undefined;
  const [here, there] = [clip(id), clip(target.node)];
  if (target.node === id) return `${here} cannot refer to its own output`;
  switch (roleOf(protocol, target.node)) {
    case "supervisor":
      return `${here} sees only the brief of ${there}, which has no fields; write {{node:${there}}}`;
    case "worker":
      return `${there} is another worker, and may not have run; a worker can refer only to the brief and to inputs`;
    case "reviewer":
      return `${there} is the reviewer, and runs after ${here}; a worker can refer only to the brief and to inputs`;
    case "step":
      return `${there} runs after the team's answer, so no agent can refer to it`;
    default:
      return undefined;
  }
}

/** Whether a reference to this target, which is in scope, must be marked `|optional`. */
export function mayBeAbsent(protocol: Protocol, id: string, target: Target): boolean {
  if (!("node" in target) || isTeam(protocol)) return false;
  return nodesLoopingTo(protocol, id).includes(target.node) || mayBeSkipped(protocol, id, target.node);
}

/** Whether a node's fields are unknown, because of a problem that is reported elsewhere. */
function hasUnknownFields({ protocol, lost }: Subject, id: string): boolean {
  const isUnlinked = nodeOf(protocol, id).type === "protocol" && !childOf(protocol, id);
  return isUnlinked || ["output", "each"].some((key) => lost.has(pathOf("nodes", id, key)));
}

/** What a field or an input is declared to be; undefined if it is not declared. */
export function shapeOf(subject: Subject, source: Source): Shape | undefined {
  const { protocol, lost } = subject;
  const isInput = source.kind === "input";
  if (!isInput && (!Object.hasOwn(protocol.nodes, source.node) || hasUnknownFields(subject, source.node)))
    return undefined;
  const [name = "", ...inner] = source.path;
  if (lost.has(isInput ? pathOf("inputs", name) : pathOf("nodes", source.node, "output", name))) return undefined;
  const root = own<Shape>(isInput ? protocol.inputs : fieldsOf(protocol, source.node), name);
  return inner.reduce((shape, key) => shape && shapeInside(shape, key), root);
}

export function itemShapeOf(subject: Subject, id: string): Shape | undefined {
  const { each } = nodeOf(subject.protocol, id);
  return each === undefined ? undefined : shapeOf(subject, sourceOf(each))?.items;
}

export function declarationProblem(subject: Subject, target: Target): string | undefined {
  const { protocol, lost } = subject;
  if (target.kind === "previous" || target.kind === "item" || target.kind === "index") return undefined;
  if (target.kind === "input") {
    return lost.has("inputs") ? undefined : pathProblem("the protocol", "input", protocol.inputs, target.path);
  }
  if (!Object.hasOwn(protocol.nodes, target.node)) return unknownNodeMessage(protocol, target.node);
  if (target.kind === "output" || hasUnknownFields(subject, target.node)) return undefined;
  return pathProblem(clip(target.node), "field", fieldsOf(protocol, target.node), target.path);
}

function pathProblem(owner: string, noun: string, declared: Record<string, Shape>, path: string[]): string | undefined {
  const [name = "", ...inner] = path;
  const shape = own(declared, name);
  if (!shape) return `${owner} has no ${noun} ${quote(name)}; it declares ${list(Object.keys(declared)) || "none"}`;
  return innerProblem(shape, name, inner, (at) => `${noun} ${quote(at)} of ${owner}`);
}

/** Why this path doesn't exist inside a value of this shape. `describe` names a path in the message. */
export function innerProblem(
  shape: Shape,
  at: string,
  [key, ...rest]: string[],
  describe: (at: string) => string,
): string | undefined {
  if (key === undefined) return undefined;
  const inside = shapeInside(shape, key);
  if (inside) return innerProblem(inside, `${at}.${key}`, rest, describe);
  const { type, properties } = shape;
  if (properties) return `${describe(at)} has no ${quote(key)}; it declares ${list(Object.keys(properties))}`;
  if (type === "object" || (type === "array" && /^\d+$/.test(key))) return undefined;
  return `${describe(at)} has the type ${type}, so there is no ${quote(key)} inside it`;
}

/** The path of a field, and of each property that is declared inside it. Items have no name to list. */
function pathsIn({ properties = {} }: Shape, path: string[]): string[][] {
  return [path, ...Object.entries(properties).flatMap(([name, field]) => pathsIn(field, [...path, name]))];
}
