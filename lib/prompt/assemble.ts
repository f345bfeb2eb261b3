import { criticOf, nodeOf } from "../protocol/agent.ts";
import { predecessors } from "../protocol/graph.ts";
import { referencesIn } from "../protocol/references.ts";
import type { Protocol } from "../protocol/schema.ts";
import { isInScope } from "../protocol/scope.ts";
import { labelled, type Sources, senderBlock } from "./blocks.ts";
import { trusted } from "./fence.ts";
import { type Assembled, compose, type Section } from "./message.ts";
import { TemplateFiller } from "./template.ts";
import { outputFormat } from "./wording.ts";

export type { NodeOutput, Sources } from "./blocks.ts";
export { type Assembled, PromptTooLargeError } from "./message.ts";

/** The nodes whose outputs this node and its critic need: its direct predecessors, then others referred to. */
export function sourcesOf(protocol: Protocol, id: string): string[] {
  const { system, prompt } = nodeOf(protocol, id);
  const critic = criticOf(protocol, id);
  const needed = new Set(predecessors(protocol, id));
  for (const template of [system, prompt, critic?.system, critic?.prompt]) {
    for (const reference of referencesIn(template ?? "")) {
      if ("node" in reference && isInScope(protocol, id, reference)) needed.add(reference.node);
    }
  }
  return [...needed];
}

/** The exact messages for a node's first attempt. Throws `PromptTooLargeError` rather than build more than 3 MB. */
export function assemble(protocol: Protocol, id: string, sources: Sources): Assembled {
  const filler = new TemplateFiller(protocol, id, sources);
  const messages = compose(filler.fill(nodeOf(protocol, id).system), userSections(protocol, id, sources, filler));
  return { ...messages, unresolved: filler.unresolved };
}

function* userSections(protocol: Protocol, id: string, sources: Sources, filler: TemplateFiller): Generator<Section> {
  const { prompt = "", output } = nodeOf(protocol, id);
  yield filler.fill(prompt);
  for (const sender of unplacedSenders(prompt, predecessors(protocol, id))) {
    yield labelled(protocol, id, sender, senderBlock(protocol, sender, sources));
  }
  if (Object.keys(output).length > 0) yield [trusted(outputFormat(output))];
}

/** The predecessors whose whole output the prompt does not place itself. */
function unplacedSenders(prompt: string, senders: string[]): Set<string> {
  const unplaced = new Set(senders);
  for (const reference of referencesIn(prompt)) {
    if (reference.kind === "previous") unplaced.clear();
    if (reference.kind === "output") unplaced.delete(reference.node);
  }
  return unplaced;
}
