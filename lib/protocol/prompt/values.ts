import { isObject, own, valueAt } from "../../base/json.ts";
import { nodeOf } from "../agent.ts";
import { parseTemplate, type Reference } from "../references.ts";
import type { Protocol } from "../schema.ts";
import { labelled, Placeholder, type Sources, senderBlock, sendersIn } from "./blocks.ts";
import { fenced, type Piece, trusted, untrusted } from "./fence.ts";
import { compose } from "./message.ts";
import { hasUnplacedItem, unplacedSenders } from "./unplaced.ts";

/** What a reference stands for, with no fence or heading. Null if there is nothing. */
export function referredValue(protocol: Protocol, id: string, sources: Sources, reference: Reference): unknown {
  const { input, outputs, item } = sources;
  switch (reference.kind) {
    case "previous":
      return (
        sendersIn(protocol, id, sources)
          .flatMap((sender) => outputs.get(sender)?.text || [])
          .join("\n\n") || null
      );
    case "output":
      return outputs.get(reference.node)?.text ?? null;
    case "field":
      return inside(outputs.get(reference.node)?.fields ?? {}, reference.path);
    case "input":
      return inside(input, reference.path);
    case "item":
      return inside({ item: item?.value }, ["item", ...reference.path]);
    case "index":
      return inside({ index: item?.index }, ["index"]);
  }
}

function inside(values: Record<string, unknown>, [name = "", ...inner]: readonly string[]): unknown {
  const root = own(values, name);
  return (root instanceof Placeholder ? root.show(inner) : valueAt(root, inner)) ?? null;
}

/** A value as it reads in a text; no pieces if it is null or empty. */
export function valuePieces(value: unknown, { filter }: Pick<Reference, "filter">): Piece[] {
  if (value === null || value === "") return [];
  const piece = untrusted(typeof value === "string" ? value : JSON.stringify(value));
  return filter === "fenced" ? fenced("INPUT", piece) : [piece];
}

function* plainPieces(protocol: Protocol, id: string, sources: Sources, template: string): Generator<Piece> {
  for (const part of parseTemplate(template, nodeOf(protocol, id).each !== undefined)) {
    if (part.kind !== "reference") yield trusted(part.source);
    else yield* valuePieces(referredValue(protocol, id, sources, part.reference), part.reference);
  }
}

/** What a person node asks: its prompt, and the outputs that it doesn't place. A person needs no fences. */
export function formPrompt(protocol: Protocol, id: string, sources: Sources): string {
  const node = nodeOf(protocol, id);
  if (node.type !== "person") throw new Error(`Node ${id} of ${protocol.name} is not a person node`);
  const outputs = [...unplacedSenders(node, sendersIn(protocol, id, sources))].map((sender) =>
    labelled(protocol, id, sender, senderBlock(protocol, sender, sources, true)),
  );
  const item = hasUnplacedItem(node) ? plainPieces(protocol, id, sources, "{{item}}") : [];
  return compose([], [plainPieces(protocol, id, sources, node.prompt), item, ...outputs]).prompt;
}

/**
 * A tool node's arguments, or a protocol node's input, with references filled in. A string that is one reference keeps
 * that value's type, and its key is left out if there is no value. Throws `PromptTooLargeError` past 3 MB in a string.
 */
export function fillValues(protocol: Protocol, id: string, sources: Sources): Record<string, unknown> {
  const node = nodeOf(protocol, id);

  function fillText(template: string): unknown {
    const parts = [...parseTemplate(template, node.each !== undefined)];
    const [only] = parts;
    if (parts.length === 1 && only?.kind === "reference" && only.reference.filter !== "fenced") {
      return referredValue(protocol, id, sources, only.reference) ?? undefined;
    }
    if (parts.every(({ kind }) => kind === "text")) return template;
    return compose([], [plainPieces(protocol, id, sources, template)]).prompt;
  }

  function fillObject(values: Record<string, unknown>): Record<string, unknown> {
    const entries = Object.entries(values).map(([key, value]) => [key, fill(value)]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  function fill(value: unknown): unknown {
    if (typeof value === "string") return fillText(value);
    if (Array.isArray(value)) return value.map((item) => fill(item) ?? null);
    return isObject(value) ? fillObject(value) : value;
  }

  return fillObject(node.type === "tool" ? node.arguments : node.type === "protocol" ? node.input : {});
}
