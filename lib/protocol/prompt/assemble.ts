import { agentNodeOf, criticOf, nodeOf } from "../agent.ts";
import { ancestors } from "../graph.ts";
import { referencesIn } from "../references.ts";
import { sendersOf } from "../roles.ts";
import type { Protocol } from "../schema.ts";
import { isInScope } from "../scope.ts";
import { draftRoles } from "../supervisor-roles.ts";
import { datasetSection, formatSection, labelled, parkSection, type Sources, senderBlock } from "./blocks.ts";
import { type Assembled, compose, type Section } from "./message.ts";
import { finalSections } from "./supervisor.ts";
import { TemplateFiller } from "./template.ts";

export type { NodeOutput, Sources } from "./blocks.ts";
export { type Assembled, PromptTooLargeError } from "./message.ts";

/** The nodes whose outputs this one needs: its senders, then others it refers to. For code, every ancestor. */
export function sourcesOf(protocol: Protocol, id: string): string[] {
  const node = nodeOf(protocol, id);
  if (node.type !== "agent") return ancestors(protocol, id);
  const critic = criticOf(protocol, id);
  const needed = new Set(sendersOf(protocol, id));
  for (const template of [node.system, node.prompt, critic?.system, critic?.prompt]) {
    for (const reference of referencesIn(template ?? "")) {
      if ("node" in reference && isInScope(protocol, id, reference)) needed.add(reference.node);
    }
  }
  return [...needed];
}

/**
 * The exact messages for the first attempt at an agent's output, which for a supervisor is its final answer.
 * Throws `PromptTooLargeError` rather than build more than 3 MB.
 */
export function assemble(protocol: Protocol, id: string, sources: Sources): Assembled {
  const filler = new TemplateFiller(protocol, id, sources);
  const messages = compose(filler.fill(agentNodeOf(protocol, id).system), userSections(protocol, id, sources, filler));
  return { ...messages, unresolved: filler.unresolved };
}

function* userSections(protocol: Protocol, id: string, sources: Sources, filler: TemplateFiller): Generator<Section> {
  const { prompt = "" } = agentNodeOf(protocol, id);
  const roles = draftRoles(protocol);
  yield filler.fill(prompt);
  if (id === roles?.supervisor) yield* finalSections(protocol, roles, sources);
  else {
    for (const sender of unplacedSenders(prompt, sendersOf(protocol, id))) {
      yield labelled(protocol, id, sender, senderBlock(protocol, sender, sources));
    }
  }
  yield datasetSection(protocol, id);
  yield parkSection(protocol, id);
  yield formatSection(protocol, id);
}

/** The senders whose whole output the prompt does not place itself. */
function unplacedSenders(prompt: string, senders: string[]): Set<string> {
  const unplaced = new Set(senders);
  for (const reference of referencesIn(prompt)) {
    if (reference.kind === "previous") unplaced.clear();
    if (reference.kind === "output") unplaced.delete(reference.node);
  }
  return unplaced;
}
