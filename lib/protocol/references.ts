import { clip } from "../base/phrases.ts";

/** What a reference points at. A `path` is a field or input name, then any keys inside its value. */
export type Target =
  | { kind: "previous" }
  | { kind: "output"; node: string }
  | { kind: "field"; node: string; path: string[] }
  | { kind: "input"; path: string[] };

export type Reference = Target & { filter?: "raw" | "fenced" };

/** A segment of a template. Concatenating every part's `source` gives the template back. */
export type Part = { source: string } & (
  | { kind: "text" }
  | { kind: "reference"; reference: Reference }
  | { kind: "malformed" }
);

const OPENING = /\{\{\s*(?:(?:node|input)\s*[:.|}]|previous(?![\w-]))/gi;
const REFERENCE = /^\{\{\s*(?:previous|node\s*:\s*([\w.-]{1,256})|input\.([\w.-]{1,256}))\s*(?:\|\s*(\w+)\s*)?\}\}/i;
const MALFORMED = /^\{\{[^{}\n]*\}{0,2}/;

/** Splits a prompt into text and references, in linear time. Other text in double braces is just text. */
export function* parseTemplate(template: string): Generator<Part> {
  let done = 0;
  for (const { index } of template.matchAll(OPENING)) {
    if (index > done) yield { kind: "text", source: template.slice(done, index) };
    const part = partAtStart(template.slice(index));
    yield part;
    done = index + part.source.length;
  }
  if (done < template.length) yield { kind: "text", source: template.slice(done) };
}

export function* referencesIn(template: string): Generator<Reference> {
  for (const part of parseTemplate(template)) if (part.kind === "reference") yield part.reference;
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
  }
}

export function malformedMessage(source: string): string {
  return (
    `${clip(source)} is not a valid reference; write {{node:id}}, {{node:id.field}}, {{previous}} or {{input.name}}, ` +
    "optionally with |raw, or for an input |fenced"
  );
}

function partAtStart(text: string): Part {
  const [source, nodePath, inputPath, filter] = REFERENCE.exec(text) ?? [];
  if (source === undefined) return { kind: "malformed", source: MALFORMED.exec(text)?.[0] ?? "{{" };
  const target = targetOf(nodePath?.split("."), inputPath?.split("."));
  const reference = target && withFilter(target, filter?.toLowerCase());
  return reference ? { kind: "reference", source, reference } : { kind: "malformed", source };
}

function targetOf(nodePath: string[] | undefined, inputPath: string[] | undefined): Target | undefined {
  if ((nodePath ?? inputPath)?.includes("")) return undefined;
  if (inputPath) return { kind: "input", path: inputPath };
  const [node, ...path] = nodePath ?? [];
  if (node === undefined) return { kind: "previous" };
  return path.length > 0 ? { kind: "field", node, path } : { kind: "output", node };
}

function withFilter(target: Target, filter: string | undefined): Reference | undefined {
  if (filter === undefined) return target;
  return filter === "raw" || (filter === "fenced" && target.kind === "input") ? { ...target, filter } : undefined;
}
