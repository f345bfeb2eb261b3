import { agentNodeOf, criticOf, nodeOf } from "../agent.ts";
import { attachmentsOf } from "../file/attach.ts";
import { ancestors } from "../graph.ts";
import { nodesLoopingTo } from "../loops.ts";
import { referencesIn } from "../references.ts";
import { sendersOf } from "../roles.ts";
import type { Protocol } from "../schema.ts";
import { isInScope } from "../scope.ts";
import { draftRoles } from "../supervisor-roles.ts";
import { templatesOf } from "../templates.ts";
import {
  datasetSection,
  formatSection,
  headed,
  labelled,
  parkSection,
  type Sources,
  senderBlock,
  sendersIn,
} from "./blocks.ts";
import { type Assembled, compose, type Section } from "./message.ts";
import { finalSections } from "./supervisor.ts";
import { TemplateFiller } from "./template.ts";
import { hasUnplacedItem, unplacedSenders } from "./unplaced.ts";
import { ITEM } from "./wording.ts";

export type { NodeOutput, Sources } from "./blocks.ts";
export { type Assembled, PromptTooLargeError } from "./message.ts";

/** The nodes whose outputs this one needs: its senders, then others it refers to. For code, every ancestor. */
export function sourcesOf(protocol: Protocol, id: string, senders = sendersOf(protocol, id)): string[] {
  const node = nodeOf(protocol, id);
  if (node.type === "script" || node.type === "score")
    return [...ancestors(protocol, id), ...nodesLoopingTo(protocol, id)];
  const needed = new Set(node.type === "agent" || node.type === "person" ? unplacedSenders(node, senders) : []);
  for (const { keys, text } of templatesOf(node)) {
    for (const reference of keys[0] === "critic" && !criticOf(protocol, id) ? [] : referencesIn(text)) {
      if (reference.kind === "previous") for (const sender of senders) needed.add(sender);
      if ("node" in reference && isInScope(protocol, id, reference)) needed.add(reference.node);
    }
  }
  return [...new Set([...senders.filter((sender) => needed.has(sender)), ...needed])];
}

/**
 * The exact messages for the first attempt at an agent's output, which for a supervisor is its final answer.
 * Throws `PromptTooLargeError` rather than build more than 3 MB.
 */
export function assemble(protocol: Protocol, id: string, sources: Sources): Assembled {
  const filler = new TemplateFiller(protocol, id, sources);
  const { system, attach } = agentNodeOf(protocol, id);
  const messages = compose(filler.fill(system), userSections(protocol, id, sources, filler));
  return { ...messages, unresolved: filler.unresolved, ...attachmentsOf(attach, sources.input) };
}

function* userSections(protocol: Protocol, id: string, sources: Sources, filler: TemplateFiller): Generator<Section> {
  const node = agentNodeOf(protocol, id);
  const roles = draftRoles(protocol);
  yield filler.fill(node.prompt);
  if (hasUnplacedItem(node)) yield headed(ITEM, [...filler.fill("{{item|fenced}}")]);
  if (id === roles?.supervisor) yield* finalSections(protocol, roles, sources);
  else {
    for (const sender of unplacedSenders(node, sendersIn(protocol, id, sources))) {
      yield labelled(protocol, id, sender, senderBlock(protocol, sender, sources));
    }
  }
  yield datasetSection(protocol, id);
  yield parkSection(protocol, id);
  yield formatSection(protocol, id);
}
