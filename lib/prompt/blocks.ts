import { labelOf, nodeOf } from "../protocol/agent.ts";
import { predecessors } from "../protocol/graph.ts";
import { own } from "../protocol/json.ts";
import type { Protocol } from "../protocol/schema.ts";
import { fenced, inserted, type Piece, trusted } from "./fence.ts";
import { FIELDS_LINE, senderHeading } from "./wording.ts";

export type NodeOutput = { text: string; fields: Record<string, unknown> };
export type Sources = { input: Record<string, unknown>; outputs: ReadonlyMap<string, NodeOutput> };

/** In a preview, stands where a run will have a value. `show` takes the keys that a reference follows into it. */
export class Placeholder {
  readonly show: (inner: readonly string[]) => string;

  constructor(show: (inner: readonly string[]) => string) {
    this.show = show;
  }
}

/** An output's text, in the fence unless `raw`, and a line of its fields if it has any. */
export function outputBlock({ text, fields }: NodeOutput, raw = false): Piece[] {
  const body = raw ? [inserted(text)] : fenced("UPSTREAM_OUTPUT", inserted(text));
  const pairs = Object.entries(fields).map(
    ([name, value]) => `${name}=${value instanceof Placeholder ? value.show([]) : JSON.stringify(value)}`,
  );
  if (pairs.length === 0) return body;
  const lineBreak = raw && text === "" ? "" : "\n";
  return [...body, trusted(lineBreak + FIELDS_LINE), inserted(pairs.join(", "))];
}

/** A node's output as later nodes get it; no pieces if it produced nothing. */
export function senderBlock(protocol: Protocol, sender: string, sources: Sources, raw = false): Piece[] {
  const output = sources.outputs.get(sender);
  if (!output || (output.text.trim() === "" && Object.values(output.fields).every((value) => value === null)))
    return [];
  return outputBlock(inDeclaredOrder(protocol, sender, output), raw);
}

/** Puts a sender's label above its block, with its id if another of the receiver's predecessors has that label. */
export function labelled(protocol: Protocol, receiver: string, sender: string, block: Piece[]): Piece[] {
  if (block.length === 0) return block;
  const label = labelOf(protocol, sender);
  const clashes = predecessors(protocol, receiver).some((id) => id !== sender && labelOf(protocol, id) === label);
  return [inserted(senderHeading(label, clashes ? sender : undefined)), trusted("\n"), ...block];
}

/** A store need not keep the order of keys, and the prompt must not depend on it. */
export function inDeclaredOrder(protocol: Protocol, id: string, { text, fields }: NodeOutput): NodeOutput {
  const names = Object.keys(nodeOf(protocol, id).output).filter((name) => own(fields, name) !== undefined);
  return { text, fields: { ...Object.fromEntries(names.map((name) => [name, null])), ...fields } };
}
