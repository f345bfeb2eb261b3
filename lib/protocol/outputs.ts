import { walkOrder } from "./graph.ts";
import { valueAt } from "./json.ts";
import type { Protocol } from "./schema.ts";

type FieldValues = Record<string, unknown>;

/** Splits an entry of `outputs`, such as `profiler.stats.mean`. */
export function parseSource(source: string): { node: string; path: string[] } {
  const [node = "", ...path] = source.split(".");
  return { node, path };
}

/** The nodes whose fields make up the run's. */
export function outputSources(protocol: Protocol): string[] {
  if (!protocol.outputs) return walkOrder(protocol).slice(-1);
  return [...new Set(Object.values(protocol.outputs).map((source) => parseSource(source).node))];
}

/** The run's fields: those that `outputs` picks, null where there is no value; or else the last node's. */
export function runFields(protocol: Protocol, fieldsOf: (id: string) => FieldValues | undefined): FieldValues {
  if (!protocol.outputs) {
    const [last] = outputSources(protocol);
    return last === undefined ? {} : { ...fieldsOf(last) };
  }
  return Object.fromEntries(
    Object.entries(protocol.outputs).map(([name, source]) => {
      const { node, path } = parseSource(source);
      return [name, valueAt(fieldsOf(node), path) ?? null];
    }),
  );
}
