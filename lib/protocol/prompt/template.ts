import { clip } from "../../base/phrases.ts";
import { nodeOf } from "../agent.ts";
import { parseTemplate, type Reference, tokenOf } from "../references.ts";
import type { Protocol } from "../schema.ts";
import { isInScope } from "../scope.ts";
import { labelled, type Sources, senderBlock, sendersIn } from "./blocks.ts";
import { type Piece, trusted } from "./fence.ts";
import { paragraphs } from "./message.ts";
import { referredValue, valuePieces } from "./values.ts";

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
    for (const part of parseTemplate(template, nodeOf(this.#protocol, this.#id).each !== undefined)) {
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
    if (pieces.length === 0 && !reference.isOptional) this.#unresolved.add(token);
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
      default:
        return valuePieces(referredValue(this.#protocol, this.#id, this.#sources, reference), reference);
    }
  }

  #previous(raw: boolean): Piece[] {
    const senders = sendersIn(this.#protocol, this.#id, this.#sources);
    const blocks = senders.map((sender) => {
      const block = senderBlock(this.#protocol, sender, this.#sources, raw);
      return senders.length > 1 ? labelled(this.#protocol, this.#id, sender, block) : block;
    });
    return paragraphs(blocks.filter((block) => block.length > 0));
  }
}
