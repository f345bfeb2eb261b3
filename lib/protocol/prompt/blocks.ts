import { own } from "../../base/json.ts";
import { agentNodeOf, fieldsOf, labelOf } from "../agent.ts";
import { sendersOf } from "../roles.ts";
import type { Protocol } from "../schema.ts";
import { isStructured } from "../structured.ts";
import { fenced, type Piece, trusted, untrusted } from "./fence.ts";
import { NODE_FINISH, statusGuide } from "./finish-wording.ts";
import { paragraphs } from "./message.ts";
import {
  datasetCue,
  FAILURE,
  FIELDS_LINE,
  failedItem,
  itemHeading,
  labelWithId,
  outputFormat,
  senderHeading,
} from "./wording.ts";

/** A map's output has each item's text too, or null where the item failed. */
export type NodeOutput = { text: string; fields: Record<string, unknown>; items?: (string | null)[] };
export type Sources = {
  input: Record<string, unknown>;
  /** By node id. A supervisor's entry is its brief. */
  outputs: ReadonlyMap<string, NodeOutput>;
  /** The error message of each node that failed, which stands in for its output. */
  failures?: ReadonlyMap<string, string>;
  /** Whose outputs this turn receives, where a skipped node or a loop makes that differ from the edges. */
  senders?: string[];
  item?: { value: unknown; index: unknown };
};

export function sendersIn(protocol: Protocol, id: string, { senders }: Pick<Sources, "senders">): string[] {
  return senders ?? sendersOf(protocol, id);
}

/** Stands in for a run's value in a preview. `show` takes the reference's path inside the value. */
export class Placeholder {
  constructor(readonly show: (inner: readonly string[]) => string) {}
}

/** An output's text, in the fence unless `raw`, and a line of its fields if it has any. */
export function outputBlock({ text, fields, items }: NodeOutput, raw = false): Piece[] {
  const body = raw
    ? [untrusted(text)]
    : items && text !== ""
      ? itemBlocks(items)
      : fenced("UPSTREAM_OUTPUT", untrusted(text));
  const pairs = Object.entries(fields).map(
    ([name, value]) => `${name}=${value instanceof Placeholder ? value.show([]) : JSON.stringify(value)}`,
  );
  if (pairs.length === 0) return body;
  const lineBreak = raw && text === "" ? "" : "\n";
  return [...body, trusted(lineBreak + FIELDS_LINE), untrusted(pairs.join(", "))];
}

/** Each item has its own fence, so that no item's text can pass for another's. */
function itemBlocks(items: (string | null)[]): Piece[] {
  const blocks = items.map((text, index) =>
    text === null
      ? [trusted(failedItem(index))]
      : headed(itemHeading(index), fenced("UPSTREAM_OUTPUT", untrusted(text))),
  );
  return paragraphs(blocks);
}

/** A node's output, or its failure, as later nodes get it; no pieces if it produced nothing. */
export function senderBlock(protocol: Protocol, sender: string, sources: Sources, raw = false): Piece[] {
  const failure = sources.failures?.get(sender);
  if (failure !== undefined) return [trusted(`${FAILURE}\n`), ...outputBlock({ text: failure, fields: {} }, raw)];
  const output = sources.outputs.get(sender);
  if (!output || (output.text.trim() === "" && Object.values(output.fields).every((value) => value === null)))
    return [];
  return outputBlock(inDeclaredOrder(protocol, sender, output), raw);
}

/** Puts a sender's label above its block, with its id if another of the receiver's senders has that label. */
export function labelled(protocol: Protocol, receiver: string, sender: string, block: Piece[]): Piece[] {
  if (block.length === 0) return block;
  return [
    untrusted(senderHeading(nameAmong(protocol, sender, sendersOf(protocol, receiver)))),
    trusted("\n"),
    ...block,
  ];
}

/** A node's label, with its id if another of the group has that label. */
export function nameAmong(protocol: Protocol, id: string, group: readonly string[]): string {
  const label = labelOf(protocol, id);
  return group.some((other) => other !== id && labelOf(protocol, other) === label) ? labelWithId(label, id) : label;
}

export function headed(heading: string, block: Piece[]): Piece[] {
  return block.length === 0 ? block : [trusted(`${heading}\n`), ...block];
}

export function datasetSection(protocol: Protocol, id: string): Piece[] {
  const { datasets, stage } = agentNodeOf(protocol, id);
  return datasets.length > 0 ? [trusted(datasetCue(datasets, stage))] : [];
}

export function parkSection(protocol: Protocol, id: string): Piece[] {
  return agentNodeOf(protocol, id).mayPark ? [trusted(`${NODE_FINISH}\n${statusGuide(true)}`)] : [];
}

export function formatSection(protocol: Protocol, id: string): Piece[] {
  const { output } = agentNodeOf(protocol, id);
  return Object.keys(output).length > 0 ? [trusted(outputFormat(output, isStructured(protocol, id)))] : [];
}

/** Restores the declared field order, so that a prompt doesn't depend on the key order that storage returns. */
export function inDeclaredOrder(protocol: Protocol, id: string, { text, fields, items }: NodeOutput): NodeOutput {
  const names = Object.keys(fieldsOf(protocol, id)).filter((name) => own(fields, name) !== undefined);
  return { text, items, fields: { ...Object.fromEntries(names.map((name) => [name, null])), ...fields } };
}
