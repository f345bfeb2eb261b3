import { clip } from "../base/phrases.ts";

/** What a reference points at. A `path` is a field or input name, then any keys inside its value. */
export type Target =
  | { kind: "previous" }
  | { kind: "output"; node: string }
  | { kind: "field"; node: string; path: string[] }
  | { kind: "input"; path: string[] }
  | { kind: "item"; path: string[] }
  | { kind: "index" };

/** `isOptional` allows a reference to a node that may not have run. */
export type Reference = Target & { filter?: "raw" | "fenced"; isOptional?: true };

/** A segment of a template. Concatenating every part's `source` gives the template back. */
export type Part = { source: string } & (
  | { kind: "text" }
  | { kind: "reference"; reference: Reference }
  | { kind: "malformed" }
);

const OPENING = /\{\{\s*(?:(?:node|input)\s*[:.|}]|previous(?![\w-]))/gi;
const OPENING_IN_MAP = /\{\{\s*(?:(?:node|input)\s*[:.|}]|(?:previous|item|index)(?![\w-]))/gi;
const REFERENCE =
  /^\{\{\s*(?:(previous|index)|(node\s*:\s*|input\.|item\.)([\w.-]{1,256})|item)\s*((?:\|\s*\w+\s*){0,2})\}\}/i;
const MALFORMED = /^\{\{[^{}\n]*\}{0,2}/;

/**
 * Splits a prompt into text and references, in linear time. Other text in double braces is just text, as `{{item}}` and
 * `{{index}}` are outside a node that has `each`.
 */
export function* parseTemplate(template: string, hasItems = false): Generator<Part> {
  let done = 0;
  for (const { index } of template.matchAll(hasItems ? OPENING_IN_MAP : OPENING)) {
    if (index > done) yield { kind: "text", source: template.slice(done, index) };
    const part = partAtStart(template.slice(index));
    yield part;
    done = index + part.source.length;
  }
  if (done < template.length) yield { kind: "text", source: template.slice(done) };
}

export function* referencesIn(template: string, hasItems = false): Generator<Reference> {
  for (const part of parseTemplate(template, hasItems)) if (part.kind === "reference") yield part.reference;
}

/** The plainest way to write a reference to this target. */
export function tokenOf(target: Target): string {
  switch (target.kind) {
    case "previous":
      return "{{previous}}";
    case "output":
      return `{{node:${target.node}}}`;
    case "field":
      return `{{node:${target.node}.${target.path.join(".")}}}`;
    case "input":
      return `{{input.${target.path.join(".")}}}`;
    case "item":
      return `{{${["item", ...target.path].join(".")}}}`;
    case "index":
      return "{{index}}";
  }
}

export function malformedMessage(source: string): string {
  return (
    `${clip(source)} is not a valid reference; write {{node:id}}, {{node:id.field}}, {{previous}} or {{input.name}}, ` +
    "optionally with |raw, for an input or an item |fenced, or for a node |optional"
  );
}

function partAtStart(text: string): Part {
  const [source, word, opening, path, filters = ""] = REFERENCE.exec(text) ?? [];
  if (source === undefined) return { kind: "malformed", source: MALFORMED.exec(text)?.[0] ?? "{{" };
  const target = targetOf(/\w+/.exec(word ?? opening ?? "item")?.[0].toLowerCase(), path?.split(".") ?? []);
  const reference = (filters.toLowerCase().match(/\w+/g) ?? []).reduce(withFilter, target);
  return reference ? { kind: "reference", source, reference } : { kind: "malformed", source };
}

function targetOf(kind: string | undefined, path: string[]): Reference | undefined {
  if (path.includes("")) return undefined;
  if (kind === "previous" || kind === "index") return { kind };
  if (kind === "input" || kind === "item") return { kind, path };
  const [node = "", ...inner] = path;
  return inner.length > 0 ? { kind: "field", node, path: inner } : { kind: "output", node };
}

function withFilter(reference: Reference | undefined, filter: string): Reference | undefined {
  if (filter === "optional") return reference && "node" in reference ? { ...reference, isOptional: true } : undefined;
  if (!reference || reference.filter) return undefined;
  const mayFence = reference.kind === "input" || reference.kind === "item";
  return filter === "raw" || (filter === "fenced" && mayFence) ? { ...reference, filter } : undefined;
}
