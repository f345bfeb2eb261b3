import { own } from "../base/json.ts";
import { advice, list, quote } from "../base/phrases.ts";
import { type Problem, pathOf } from "../base/problem.ts";
import { childKey, childOf, withDescendants } from "./children.ts";
import { resultFieldsOf } from "./outputs.ts";
import type { Subject } from "./salvage.ts";
import { type Child, type ChildNode, type Protocol, protocolNodeSchema } from "./schema.ts";

export type Published = { revision: number; protocol: Protocol };

/** Published revisions by `childKey`, or why there is none. */
export type KnownProtocols = ReadonlyMap<string, Published | string>;

const MAX_DEPTH = 5;
const MAX_CHILDREN_BYTES = 4 * 1024 * 1024;

export function childNodes({ nodes }: Protocol): [string, ChildNode][] {
  return Object.entries(nodes).filter((entry): entry is [string, ChildNode] => entry[1].type === "protocol");
}

/** Pins each `protocol` node to a revision, and copies that in. A copy that the protocol already holds is kept. */
export function linkChildren(given: Protocol, known: KnownProtocols = new Map()): Protocol {
  const { children: held = {}, ...protocol } = given;
  if (childNodes(given).length === 0) return given.children ? protocol : given;
  const [nodes, children]: [Protocol["nodes"], Record<string, Child>] = [{ ...protocol.nodes }, {}];
  for (const [id, node] of childNodes(protocol)) {
    const [kept, found] = [own(held, childKey(node)), known.get(childKey(node))];
    if (kept) children[childKey(node)] = kept;
    else if (typeof found === "object") {
      // In the schema's order of keys, so that the revision's hash is the same once the number is written out.
      const pinned = protocolNodeSchema.parse({ ...node, revision: found.revision });
      nodes[id] = pinned;
      children[childKey(pinned)] ??= { protocol: found.protocol, fields: resultFieldsOf(found.protocol) };
    }
  }
  return { ...protocol, nodes, children };
}

export function* childProblems({ protocol, lost }: Subject, known: KnownProtocols = new Map()): Generator<Problem> {
  for (const [id, node] of childNodes(protocol)) {
    const at = (...keys: string[]): string => pathOf("nodes", id, ...keys);
    const child = childOf(protocol, id)?.protocol;
    if (lost.has(at("protocol")) || lost.has(at("revision"))) continue;
    const missing = known.get(childKey(node));
    const message =
      nestingProblem(protocol.name, node.protocol, child) ??
      (child
        ? undefined
        : typeof missing === "string"
          ? missing
          : `there is no protocol named ${quote(node.protocol)}`);
    if (message) yield { path: at("protocol"), message };
    else if (child && !lost.has(at("input"))) yield* inputProblems(child, node, at);
  }
  if (protocol.children && Buffer.byteLength(JSON.stringify(protocol.children)) > MAX_CHILDREN_BYTES) {
    yield { path: "nodes", message: "run protocols that add up to more than 4 MB, counting those that they run" };
  }
}

function nestingProblem(parent: string, name: string, child: Protocol | undefined): string | undefined {
  if (name === parent) return `${parent} cannot run itself`;
  if (!child) return undefined;
  const caller = withDescendants(child).find((each) => childNodes(each).some(([, node]) => node.protocol === parent));
  if (caller) return `this makes a cycle: ${list([...new Set([parent, name, caller.name])])} would run each other`;
  return depthOf(child) < MAX_DEPTH ? undefined : `child runs nest at most ${MAX_DEPTH} deep, and ${name} already does`;
}

function depthOf({ children = {} }: Protocol): number {
  return Math.max(0, ...Object.values(children).map((child) => 1 + depthOf(child.protocol)));
}

function* inputProblems(
  { name, inputs }: Protocol,
  { input }: ChildNode,
  at: (...keys: string[]) => string,
): Generator<Problem> {
  for (const given of Object.keys(input)) {
    if (Object.hasOwn(inputs, given)) continue;
    yield {
      path: at("input", given),
      message: `${name} has no input ${quote(given)}; ${advice(given, Object.keys(inputs), "inputs")}`,
    };
  }
  const lacking = Object.keys(inputs).filter((key) => inputs[key]?.default === undefined && !Object.hasOwn(input, key));
  if (lacking.length > 0) yield { path: at("input"), message: `must give ${list(lacking)}, which ${name} requires` };
}
