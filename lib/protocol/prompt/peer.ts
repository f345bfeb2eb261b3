import { startOf } from "../../base/phrases.ts";
import { agentNodeOf, labelOf, nodeOf } from "../agent.ts";
import { attachmentsOf } from "../file/attach.ts";
import { neighbours } from "../graph.ts";
import { parseTemplate } from "../references.ts";
import { roleOf } from "../roles.ts";
import type { Protocol } from "../schema.ts";
import {
  datasetSection,
  formatSection,
  headed,
  inDeclaredOrder,
  nameAmong,
  outputBlock,
  parkSection,
} from "./blocks.ts";
import {
  closingsFor,
  delimitersIn,
  fenced,
  type Piece,
  QUOTING_FENCES,
  quotedTask,
  seal,
  trusted,
  untrusted,
  VALUE_FENCES,
} from "./fence.ts";
import { type Assembled, compose, type Section } from "./message.ts";
import { TemplateFiller } from "./template.ts";
import * as wording from "./wording.ts";

/** How much of each earlier message a consulted peer reads, in UTF-16 code units. */
const MAX_EXCERPT = 1500;

const USER = "user";

export type AskTool = { peer: string; name: string; description: string; inputSchema: Record<string, unknown> };

/** One message of the conversation. `from` and `to` are node ids, or "user" for the caller of the run. */
export type PeerMessage = {
  from: string;
  to: string;
  text: string;
  state?: "completed" | "rejected" | "failed" | "cancelled";
};

export type Ask = { from: string; question: string };

export type PeerReply =
  | { state: "completed"; text: string; fields: Record<string, unknown> }
  | { state: "rejected" | "failed"; text: string };

export type RejectionReason = "peer_calls" | "peer_depth" | "conversation_seconds" | "edge_removed";

/** One tool for each peer. Node ids are short and plain enough for every provider's rule on tool names. */
export function askTools(protocol: Protocol, id: string): AskTool[] {
  if (protocol.strategy !== "peer") return [];
  return neighbours(protocol, id).map((peer) => ({
    peer,
    name: `ask_${peer}`,
    description: wording.askDescription(nameOf(protocol, peer), nodeOf(protocol, peer).description),
    inputSchema: {
      type: "object",
      properties: { question: { type: "string" } },
      required: ["question"],
      additionalProperties: false,
    },
  }));
}

/** What a node is sent when a peer asks it something. `conversation` is all that came before the question. */
export function assembleConsultation(
  protocol: Protocol,
  id: string,
  input: Record<string, unknown>,
  conversation: PeerMessage[],
  ask: Ask,
): Assembled {
  const { system, prompt, attach } = agentNodeOf(protocol, id);
  const filler = new TemplateFiller(protocol, id, { input, outputs: new Map() });
  function* sections(): Generator<Section> {
    yield filler.fill(prompt);
    if (conversation.length > 0) yield [trusted(wording.CONVERSATION)];
    for (const message of conversation) {
      yield isFencedOpening(message)
        ? openingBlock(protocol, message)
        : messageBlock(protocol, { ...message, text: shortened(message.text) });
    }
    yield headed(wording.QUESTION, messageBlock(protocol, { from: ask.from, to: id, text: ask.question }));
    yield datasetSection(protocol, id);
    yield parkSection(protocol, id);
    // The lead's fields belong to its final answer, not to what it tells a peer on the way.
    if (roleOf(protocol, id) !== "lead") yield formatSection(protocol, id);
  }
  const fences = conversation.some(isFencedOpening) ? QUOTING_FENCES : VALUE_FENCES;
  return {
    ...compose(filler.fill(system), sections(), fences),
    unresolved: filler.unresolved,
    ...attachmentsOf(attach, input),
  };
}

/** Whether the part of a lead's prompt that peers see can hold a fence. Empty values are the worst case. */
export function showsPeersAFence(template = ""): boolean {
  const shortest = Array.from(parseTemplate(template), (part) => {
    if (part.kind !== "reference") return part.source;
    return part.reference.filter === "fenced" ? wording.fenceOpening("INPUT") : "";
  });
  return showsFence(shortest.join(""));
}

/** The result of an `ask_` tool. It is never blank, which some providers refuse. */
export function peerReply(protocol: Protocol, peer: string, reply: PeerReply): string {
  const pieces =
    reply.state === "completed"
      ? outputBlock(inDeclaredOrder(protocol, peer, reply), true)
      : [untrusted(wording.unanswered(nameOf(protocol, peer), reply.state, reply.text))];
  const text = seal(pieces, VALUE_FENCES);
  return text.trim() === "" ? wording.EMPTY_REPLY : text;
}

/** Why a question was not put to the peer, and what the caller should do instead. */
export function rejection({ limits }: Protocol, reason: RejectionReason): string {
  switch (reason) {
    case "peer_calls":
      return wording.noMoreQuestions(limits.peerCalls);
    case "peer_depth":
      return wording.nestedTooDeep(limits.peerDepth);
    case "conversation_seconds":
      return wording.outOfTime(limits.conversationSeconds);
    case "edge_removed":
      return wording.NO_LONGER_A_PEER;
  }
}

function headingOf(protocol: Protocol, { from, to, state }: PeerMessage): Piece[] {
  const mark = state === "completed" ? undefined : state;
  return [untrusted(wording.messageHeading(nameOf(protocol, from), nameOf(protocol, to), mark)), trusted("\n")];
}

function messageBlock(protocol: Protocol, message: PeerMessage): Piece[] {
  return [...headingOf(protocol, message), ...fenced("UPSTREAM_OUTPUT", untrusted(message.text))];
}

function showsFence(text: string): boolean {
  return delimitersIn(startOf(text, MAX_EXCERPT)).length > 0;
}

/** The opening message is the lead's sealed prompt, so any delimiter in it is trusted and must be kept. */
function isFencedOpening({ from, text }: PeerMessage): boolean {
  return from === USER && showsFence(text);
}

function openingBlock(protocol: Protocol, message: PeerMessage): Piece[] {
  const shown = shortened(message.text);
  return [
    ...headingOf(protocol, message),
    ...quotedTask([shown === message.text ? shown : shown + closingsFor(shown)]),
  ];
}

/** A node's label, with its id if the label could be taken for another node or for the caller. */
function nameOf(protocol: Protocol, id: string): string {
  if (id === USER) return USER;
  if (labelOf(protocol, id) === USER) return wording.labelWithId(USER, id);
  return nameAmong(protocol, id, Object.keys(protocol.nodes));
}

function shortened(text: string): string {
  if (text.length <= MAX_EXCERPT) return text;
  return startOf(text, MAX_EXCERPT) + wording.MESSAGE_CUT;
}
