import type { z } from "zod";
import { isObject, isTooDeep } from "../base/json.ts";
import { nameSchema } from "../base/names.ts";
import { nearest } from "../base/phrases.ts";
import { parseWith, pathOf } from "../base/problem.ts";
import { fieldSchema, inputSchema, MAX_FIELDS } from "./fields.ts";
import {
  agentNodeSchema,
  criticSchema,
  edgeSchema,
  MAX_EDGES,
  MAX_NODES,
  outputSourceSchema,
  type Protocol,
  type ProtocolNode,
  personNodeSchema,
  protocolNodeSchema,
  protocolSchema,
  scoreNodeSchema,
  scriptNodeSchema,
  toolNodeSchema,
} from "./schema.ts";

/**
 * A protocol to validate. `lost` holds the paths of keys that were dropped as misspelt or invalid, which no rule may
 * report as missing.
 */
export type Subject = { protocol: Protocol; lost: ReadonlySet<string> };

/** Replaces an invalid field declaration, and accepts any reference into it. */
const ANY_VALUE = { type: "object" };

const NODE_TYPES = ["agent", "script", "score", "tool", "protocol", "person"];

/** The valid parts of a document that fails the schema, for further checks; undefined if `nodes` is unusable. */
export function salvage(document: unknown): Subject | undefined {
  if (!isObject(document) || !isObject(document.nodes) || isTooDeep(document)) return undefined;
  const nodes = Object.entries(document.nodes);
  if (nodes.length > MAX_NODES) return undefined;

  const lost = new Set<string>();
  const { inputs, edges, outputs } = document;
  const parts = {
    name: nameSchema.catch("unnamed").parse(document.name),
    nodes: {},
    inputs: declarations(inputs, inputSchema, ["inputs"], lost),
    edges: undefined,
    outputs: keepEntries(outputs, (source) => outputSourceSchema.safeParse(source).success),
  };
  const protocol: Protocol = {
    ...validKeys(protocolSchema, { ...document, ...parts }, [], lost),
    nodes: Object.fromEntries(nodes.map(([id, node]) => [id, salvageNode(node, ["nodes", id], lost)])),
    edges: salvageEdges(edges, lost),
  };
  return { protocol, lost };
}

function salvageNode(node: unknown, path: string[], lost: Set<string>): ProtocolNode {
  const type = isObject(node) ? intendedType(node) : undefined;
  if (!isObject(node) || type === undefined) return validKeys(agentNodeSchema, undefined, path, lost);
  if (type === "score") return validKeys(scoreNodeSchema, node, path, lost, { type, datasets: ["lost"] });
  if (type === "protocol") return validKeys(protocolNodeSchema, node, path, lost, { type, protocol: "lost" });
  const output = declarations(node.output, fieldSchema, [...path, "output"], lost);
  if (type === "person") return validKeys(personNodeSchema, { ...node, output }, path, lost, { type, prompt: "lost" });
  if (type === "tool") return validKeys(toolNodeSchema, { ...node, output }, path, lost, { type, tool: "lost/lost" });
  if (type === "script") return validKeys(scriptNodeSchema, { ...node, output }, path, lost, { type, code: "lost" });
  const critic = isObject(node.critic) ? validKeys(criticSchema, node.critic, [...path, "critic"], lost) : undefined;
  return validKeys(agentNodeSchema, { ...node, output, critic }, path, lost);
}

/** The node's type, allowing for typos in the key and the value; undefined if it can't be guessed. */
function intendedType(node: Record<string, unknown>): string | undefined {
  const key = "type" in node ? "type" : Object.keys(node).find((other) => nearest(other, ["type"]));
  const type = (key === undefined ? undefined : node[key]) ?? "agent";
  return typeof type === "string" ? nearest(type, NODE_TYPES) : undefined;
}

/** An invalid entry is emptied, not removed, so that the others keep their paths. */
function salvageEdges(edges: unknown, lost: Set<string>): string[][] {
  if (edges === undefined) return [];
  const isList = Array.isArray(edges) && edges.length <= MAX_EDGES;
  const paths = isList ? edges.map((edge) => readOr(edgeSchema, edge, [])) : [[]];
  if (paths.some((path) => path.length === 0)) lost.add("edges");
  else lost.delete("edges");
  return paths;
}

/** Parses an object's valid keys, and adds the others to `lost`. `fallbacks` supplies required keys. */
function validKeys<S extends z.ZodObject>(
  schema: S,
  value: unknown,
  path: string[],
  lost: Set<string>,
  fallbacks: Record<string, unknown> = {},
): z.output<S> {
  const known = Object.keys(schema.shape);
  const given = isObject(value) ? value : {};
  const unknown = Object.keys(given).filter((key) => !known.includes(key));
  const misspelt = new Set(unknown.map((key) => nearest(key, known)));

  const valid: Record<string, unknown> = { ...fallbacks };
  for (const [key, keySchema] of Object.entries(schema.shape)) {
    const isInvalid = (given[key] === undefined && misspelt.has(key)) || !parseWith(keySchema, given[key]).ok;
    if (isInvalid || !isObject(value)) lost.add(pathOf(...path, key));
    else if (given[key] !== undefined) valid[key] = given[key];
  }
  return schema.parse(valid);
}

function readOr<T, F>(schema: z.ZodType<T>, value: unknown, fallback: F): T | F {
  const parsed = parseWith(schema, value);
  return parsed.ok ? parsed.value : fallback;
}

/** A record too large to be valid is left unchanged, so that it is dropped as a whole. */
function declarations(record: unknown, schema: z.ZodType, path: string[], lost: Set<string>): unknown {
  if (!isObject(record) || Object.keys(record).length > MAX_FIELDS) return record;
  const entries = Object.entries(record).map(([name, declared]) => {
    const read = readOr(schema, declared, undefined);
    if (read === undefined) lost.add(pathOf(...path, name));
    return [name, read ?? ANY_VALUE];
  });
  return Object.fromEntries(entries);
}

function keepEntries(record: unknown, keep: (value: unknown) => boolean): unknown {
  if (!isObject(record) || Object.keys(record).length > MAX_FIELDS) return record;
  return Object.fromEntries(Object.entries(record).filter(([, value]) => keep(value)));
}
