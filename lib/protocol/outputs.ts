import { valueAt } from "../base/json.ts";
import { fieldsOf } from "./agent.ts";
import { endsOf } from "./branches.ts";
import type { Field, Fields, Shape } from "./fields.ts";
import { leadOf } from "./peers.ts";
import type { Protocol } from "./schema.ts";
import { shapeOf } from "./scope.ts";
import { supervisorRoles } from "./supervisor-roles.ts";

type FieldValues = Record<string, unknown>;

/** Splits an entry of `outputs`, such as `profiler.stats.mean`. */
export function parseSource(source: string): { node: string; path: string[] } {
  const [node = "", ...path] = source.split(".");
  return { node, path };
}

/** The nodes that may give the run's answer. The first of them that wasn't skipped gives it. */
export function answeringNodes(protocol: Protocol): string[] {
  if (protocol.strategy === "supervisor") return [supervisorRoles(protocol).supervisor];
  return protocol.strategy === "peer" ? [leadOf(protocol)] : endsOf(protocol);
}

/** The nodes whose fields `outputs` picks. */
export function outputSources({ outputs = {} }: Protocol): string[] {
  return [...new Set(Object.values(outputs).map((source) => parseSource(source).node))];
}

/** The run's fields: those that `outputs` picks, null where there is no value; or else the answering node's. */
export function runFields(
  protocol: Protocol,
  answerer: string,
  valuesOf: (id: string) => FieldValues | undefined,
): FieldValues {
  if (!protocol.outputs) return { ...valuesOf(answerer) };
  return Object.fromEntries(
    Object.entries(protocol.outputs).map(([name, source]) => {
      const { node, path } = parseSource(source);
      return [name, valueAt(valuesOf(node), path) ?? null];
    }),
  );
}

/** The declarations of a valid protocol's run fields. One whose shape is unknown or varies is an open object. */
export function resultFieldsOf(protocol: Protocol): Fields {
  const picked = Object.entries(protocol.outputs ?? {}).map(
    ([name, source]) =>
      [name, shapeOf({ protocol, lost: new Set() }, { kind: "field", ...parseSource(source) })] as const,
  );
  const declared = protocol.outputs
    ? picked
    : answeringNodes(protocol).flatMap((id) => Object.entries(fieldsOf(protocol, id)));
  const fields = new Map<string, Field>();
  for (const [name, shape] of declared) {
    const other = fields.get(name);
    fields.set(name, { ...(shape && other ? eitherOf(shape, other) : (shape ?? { type: "object" })), required: false });
  }
  return Object.fromEntries(fields);
}

function eitherOf(a: Shape, b: Shape): Shape {
  if (a.type !== b.type) return { type: "object" };
  const isSame = JSON.stringify([a.items, a.properties]) === JSON.stringify([b.items, b.properties]);
  const values = a.enum && b.enum && [...new Set([...a.enum, ...b.enum])];
  return { ...(isSame ? a : { type: a.type }), enum: values };
}
