import { valueAt } from "../base/json.ts";
import { walkOrder } from "./graph.ts";
import { leadOf } from "./peers.ts";
import type { Protocol } from "./schema.ts";
import { supervisorRoles } from "./supervisor-roles.ts";

type FieldValues = Record<string, unknown>;

/** Splits an entry of `outputs`, such as `profiler.stats.mean`. */
export function parseSource(source: string): { node: string; path: string[] } {
  const [node = "", ...path] = source.split(".");
  return { node, path };
}

/** The node that gives the run's answer. Throws if there are no nodes, which validation rules out. */
export function answeringNode(protocol: Protocol): string {
  if (protocol.strategy === "supervisor") return supervisorRoles(protocol).supervisor;
  if (protocol.strategy === "peer") return leadOf(protocol);
  const last = walkOrder(protocol).at(-1);
  if (last === undefined) throw new Error(`Protocol ${protocol.name} has no nodes`);
  return last;
}

export function outputSources(protocol: Protocol): string[] {
  if (!protocol.outputs) return [answeringNode(protocol)];
  return [...new Set(Object.values(protocol.outputs).map((source) => parseSource(source).node))];
}

/** The run's fields: those that `outputs` picks, null where there is no value; or else the answering node's. */
export function runFields(protocol: Protocol, fieldsOf: (id: string) => FieldValues | undefined): FieldValues {
  if (!protocol.outputs) return { ...fieldsOf(answeringNode(protocol)) };
  return Object.fromEntries(
    Object.entries(protocol.outputs).map(([name, source]) => {
      const { node, path } = parseSource(source);
      return [name, valueAt(fieldsOf(node), path) ?? null];
    }),
  );
}
