import type { Conversation } from "./types.ts";

type Rule = (conversation: Conversation) => string | false;

/** A schema and every schema inside it. */
function* subschemas(schema) {
  if (typeof schema !== "object" || schema === null) return;
  yield schema;
  const { properties = {}, $defs = {}, items, anyOf = [], oneOf = [], allOf = [] } = schema;
  for (const inner of [...Object.values(properties), ...Object.values($defs), items, ...anyOf, ...oneOf, ...allOf]) {
    yield* subschemas(inner);
  }
}

const hasType = (schema, type: string) => [schema.type].flat().includes(type);

export const noTopLevelUnion: Rule = ({ toolSchemas }) =>
  toolSchemas.some((schema) => ["oneOf", "anyOf", "allOf"].some((key) => key in schema)) &&
  "A tool's schema must have type 'object' and not have 'oneOf'/'anyOf'/'allOf' at the top level.";

export const arraysHaveItems: Rule = ({ toolSchemas }) =>
  toolSchemas.flatMap((schema) => [...subschemas(schema)]).some((it) => hasType(it, "array") && !it.items) &&
  "Invalid schema for function: array schema missing items.";

export const strictIsClosed: Rule = ({ responseSchema, isStrict }) => {
  const isOpen = ({ properties = {}, required = [], additionalProperties }) =>
    additionalProperties !== false || Object.keys(properties).some((name) => !required.includes(name));
  const isLoose = (it) => (hasType(it, "object") && isOpen(it)) || (hasType(it, "array") && !it.items);
  return (
    isStrict === true &&
    [...subschemas(responseSchema)].some(isLoose) &&
    "Invalid schema for response_format: 'additionalProperties' must be false, and 'required' must have every key."
  );
};
