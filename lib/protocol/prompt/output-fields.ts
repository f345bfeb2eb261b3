import { isObject } from "../../base/json.ts";
import { infinitiesIn, parseUnrounded } from "../../base/numbers.ts";
import { fieldValues } from "../field-values.ts";
import type { Fields } from "../fields.ts";
import type { NodeOutput } from "./blocks.ts";
import { fenced, trusted, untrusted } from "./fence.ts";
import { jsonBlocks } from "./json-blocks.ts";
import { type Assembled, compose } from "./message.ts";
import { EXTRACTION_TEXT, extractionFormat } from "./wording.ts";

/** A reply, split around the block that its fields came from. */
type Found = { before: string; fields: Record<string, unknown>; after: string };

/** The reply's fields, and its text without their block; undefined if no block fits the declaration. */
export function readFields(declared: Fields, reply: string): NodeOutput | undefined {
  if (Object.keys(declared).length === 0) return { text: reply, fields: {} };
  const found = findFields(declared, reply);
  if (!found) return undefined;
  const prose = [found.before.trimEnd(), found.after.trim()].filter((text) => text !== "");
  return { text: prose.join("\n\n"), fields: found.fields };
}

export function findFields(declared: Fields, reply: string): Found | undefined {
  for (const { json, start, end } of jsonBlocks(reply).reverse()) {
    const fields = fit(declared, parseJson(json));
    if (fields) return { before: reply.slice(0, start), fields, after: reply.slice(end) };
  }
  return undefined;
}

/** The path of a declared field for which the reply's last block has a number that can't be kept exactly. */
export function inexactField(declared: Fields, reply: string): string | undefined {
  for (const path of infinitiesIn(parseJson(jsonBlocks(reply).at(-1)?.json ?? ""))) {
    if (Object.hasOwn(declared, path[0] ?? "")) return path.join(".");
  }
  return undefined;
}

/** Asks a model for the fields of a reply that had no block that fits. */
export function extractionPrompt(declared: Fields, reply: string): Assembled {
  const text = [trusted(`${EXTRACTION_TEXT}\n`), ...fenced("UPSTREAM_OUTPUT", untrusted(reply))];
  return { ...compose([], [text, [trusted(extractionFormat(declared))]]), unresolved: [] };
}

export function requiredFields(declared: Fields): string[] {
  return Object.entries(declared).flatMap(([name, field]) => (field.required ? [name] : []));
}

/** The declared fields, in order. Undefined if they are invalid, or if the object has none of them. */
function fit(declared: Fields, candidate: unknown): Record<string, unknown> | undefined {
  if (!isObject(candidate) || !Object.keys(candidate).some((key) => Object.hasOwn(declared, key))) return undefined;
  const fields = fieldValues(declared, candidate, "drop");
  return fields.ok && infinitiesIn(fields.value).next().done ? fields.value : undefined;
}

function parseJson(text: string): unknown {
  try {
    return parseUnrounded(text, "whole");
  } catch {
    return undefined;
  }
}
