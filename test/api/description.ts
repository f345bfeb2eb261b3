import { readFileSync } from "node:fs";
import { parse } from "yaml";

export function readDescription(file: string) {
  return parse(readFileSync(file, "utf8"));
}

/** What a `$ref` points at, with whatever stands beside it. */
export function resolved(description, node) {
  if (!node?.$ref) return node;
  const { $ref, ...beside } = node;
  const [, ...steps] = $ref.split("/");
  const target = steps.reduce((parent, step) => parent[step], description);
  return { ...resolved(description, target), ...beside };
}

/** An adapter speaks another protocol, so the description gives no success of it a schema, or a plain 204. */
function isAdapter({ responses }): boolean {
  const successes = Object.entries(responses).filter(([status]) => status.startsWith("2"));
  return successes.every(
    ([status, { content = {} }]) => status !== "204" && Object.values(content).every(({ schema }) => !schema),
  );
}

/** Those of its 200. */
export function mediaTypesOf({ responses }): string[] {
  return Object.keys(responses[200]?.content ?? {});
}

export function operationsOf(description) {
  return Object.entries(description.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      parameters: [],
      ...operation,
      path,
      method: method.toUpperCase(),
      isAdapter: isAdapter(operation),
    })),
  );
}
