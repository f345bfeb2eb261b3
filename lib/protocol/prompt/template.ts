import { own, valueAt } from "../../base/json.ts";
import { clip } from "../../base/phrases.ts";
import { parseTemplate, type Reference, tokenOf } from "../references.ts";
import { sendersOf } from "../roles.ts";
import type { Protocol } from "../schema.ts";
import { isInScope } from "../scope.ts";
import { labelled, Placeholder, type Sources, senderBlock } from "./blocks.ts";
import { fenced, type Piece, trusted, untrusted } from "./fence.ts";
import { paragraphs } from "./message.ts";

/** Fills in the references of one node's templates, and notes those that had nothing to insert. */
export class TemplateFiller {
  readonly #protocol: Protocol;
  readonly #id: string;
  readonly #sources: Sources;
  readonly #unresolved = new Set<string>();
  /** A repeated reference is resolved once: finding that a large output is blank takes time but adds no size. */
  readonly #resolved = new Map<string, Piece[]>();

  constructor(protocol: Protocol, id: string, sources: Sources) {
    this.#protocol = protocol;
    this.#id = id;
    this.#sources = sources;
  }

  /** Complete once the pieces of every `fill` have been read. */
  get unresolved(): string[] {
    return [...this.#unresolved];
  }

  /** Only the template is parsed, so a token inside an inserted value stays literal. */
  *fill(template = ""): Generator<Piece> {
    for (const part of parseTemplate(template)) {
      if (part.kind === "malformed") this.#unresolved.add(clip(part.source));
      if (part.kind === "reference") yield* this.#insert(part.reference);
      else yield trusted(part.source);
    }
  }

  #insert(reference: Reference): Piece[] {
    const token = tokenOf(reference);
    const key = `${token}|${reference.filter}`;
    const pieces = this.#resolved.get(key) ?? this.#resolve(reference);
    this.#resolved.set(key, pieces);
    if (pieces.length === 0) this.#unresolved.add(token);
    return pieces;
  }

  #resolve(reference: Reference): Piece[] {
    if (!isInScope(this.#protocol, this.#id, reference)) return [];
    const raw = reference.filter === "raw";
    switch (reference.kind) {
      case "previous":
        return this.#previous(raw);
      case "output":
        return senderBlock(this.#protocol, reference.node, this.#sources, raw);
      case "field":
        return bareValue(this.#sources.outputs.get(reference.node)?.fields ?? {}, reference.path);
      case "input": {
        const value = bareValue(this.#sources.input, reference.path);
        return reference.filter === "fenced" ? value.flatMap((piece) => fenced("INPUT", piece)) : value;
      }
    }
  }

  #previous(raw: boolean): Piece[] {
    const senders = sendersOf(this.#protocol, this.#id);
    const blocks = senders.map((sender) => {
      const block = senderBlock(this.#protocol, sender, this.#sources, raw);
      return senders.length > 1 ? labelled(this.#protocol, this.#id, sender, block) : block;
    });
    return paragraphs(blocks.filter((block) => block.length > 0));
  }
}

function bareValue(values: Record<string, unknown>, [name = "", ...inner]: readonly string[]): Piece[] {
  const root = own(values, name);
  const value = root instanceof Placeholder ? root.show(inner) : valueAt(root, inner);
  if (value === undefined || value === null || value === "") return [];
  return [untrusted(typeof value === "string" ? value : JSON.stringify(value))];
}
