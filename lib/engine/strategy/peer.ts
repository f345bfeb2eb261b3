import { movedHeads } from "../../data/workspace/lineage.ts";
import { draftLinks, linkOf } from "../../protocol/catalog/links.ts";
import { leadOf } from "../../protocol/peers.ts";
import { askTools, assembleConsultation, peerReply, rejection } from "../../protocol/prompt/peer.ts";
import { headMoved } from "../../protocol/prompt/wording.ts";
import { agentFor } from "../../protocol/roles.ts";
import type { Protocol } from "../../protocol/schema.ts";
import { type Ask, appendPeerMessage, type Conversation, readConversation } from "../../store/conversation.ts";
import { useAsDeltaBase } from "../../store/journal.ts";
import { takeTurn } from "../reuse/take-over.ts";
import type { Assignment } from "../turn/assignment.ts";
import { workedMs } from "../turn/exchange.ts";
import type { Question } from "../turn/tool-plan.ts";
import {
  acceptedAsks,
  askAnsweredBy,
  limitExceeded,
  type Message,
  messagesOf,
  openAsks,
  replyTo,
  turnBefore,
} from "./conversation.ts";
import type { Transition } from "./cursor.ts";
import { type Plan, type PlanContext, planTurn, ready, type StepContext, type Subrun } from "./plan.ts";
import {
  nodeAssignment,
  readOpening,
  type Strategy,
  type TranscriptContext,
  type TranscriptItem,
  USER,
} from "./strategy.ts";
import { openingItem, outputItems } from "./transcript.ts";
import { askTurn, placeOf } from "./turns.ts";

type Peers = NonNullable<Assignment["peers"]>;

function leadTurn({ prefix, protocol }: Subrun): string {
  return prefix + leadOf(protocol);
}

/**
 * An ask ends the asker's task, and moves the cursor to the turn that answers it; the reply moves it back. So no
 * Lambda waits on another, and a new execution finds its way down from the lead by the asks that are open.
 */
export const peer: Strategy = {
  firstTurn: leadTurn,

  async plan(context: PlanContext): Promise<Plan> {
    const plan = await planTurn(context, leadTurn(context));
    // Straight to whoever is speaking: a worker may have too few steps to walk down from the lead.
    const ask =
      plan.type === "ready" ? openAsks(await context.progress.conversation(context.prefix)).at(-1) : undefined;
    if (!ask || !("turn" in ask.answer)) return plan;
    // A turn that has ended must still take its reply back to the asker.
    const speaker = await planTurn(context, ask.answer.turn);
    return speaker.type === "waiting" ? speaker : ready(ask.answer.turn);
  },

  async step(step: StepContext): Promise<Transition> {
    if (step.journal.turn !== leadTurn(step)) return answerAsk(step);
    return takeTurn(step, { ...(await nodeAssignment(step)), peers: peersOf(step) });
  },

  async transcript(context: TranscriptContext): Promise<TranscriptItem[]> {
    const { storage, runId, endedAt: at } = context;
    const lead = leadTurn(context);
    const conversation = await readConversation(storage, runId, context.prefix);
    const unanswered = (at === undefined ? [] : openAsks(conversation).reverse()).map(
      (ask): Message => ({ from: ask.to, to: ask.from, text: "", at: at ?? "", state: "cancelled" }),
    );
    const said = [...messagesOf(conversation).filter((message) => message.at <= (at ?? message.at)), ...unanswered];
    return [
      openingItem(context, lead),
      ...said.map(
        ({ from, to, ...content }): TranscriptItem => ({ from, to, at: content.at, content: async () => content }),
      ),
      ...outputItems(context, lead, [USER], "handoff"),
    ];
  },
};

async function answerAsk(step: StepContext): Promise<Transition> {
  const { platform, run, protocol, input, journal } = step;
  const conversation = await readConversation(platform, run.id, step.prefix);
  const ask = askAnsweredBy(conversation, journal.turn);
  if (!ask) throw new Error(`No ask leads to the turn ${journal.turn}`);

  const previous = turnBefore(conversation, journal.turn);
  if (previous) await useAsDeltaBase(platform, journal, previous);

  const lead = leadOf(protocol);
  const opening = { from: USER, to: lead, text: (await readOpening(platform, run.id, leadTurn(step)))?.text ?? "" };
  const before = messagesOf(
    conversation.slice(
      0,
      conversation.findIndex(({ call }) => call === ask.call),
    ),
  );
  const transition = await takeTurn(step, {
    agent: agentFor(protocol, ask.to, "ask"),
    task: () =>
      assembleConsultation(protocol, ask.to, input, [opening, ...before], { from: ask.from, question: ask.text }),
    peers: peersOf(step),
  });

  const ending = journal.entries.at(-1);
  if (ending?.type !== "result" && !(ending?.type === "failure" && transition.outcome === "failed")) return transition;
  const said =
    ending.type === "result"
      ? ({ state: "completed", text: ending.text, fields: ending.fields } as const)
      : ({ state: "failed", text: ending.message, fields: {} } as const);
  const moved = (await movedHeads(step.workspace)).filter(({ id }) => !ask.heads?.includes(id));
  for (let now = await readConversation(platform, run.id, step.prefix); !replyTo(now, ask); ) {
    const reply = {
      type: "reply",
      call: ask.call,
      from: ask.to,
      to: ask.from,
      ...speakerOf(step),
      ...said,
      moved,
    } as const;
    now = await appendPeerMessage(platform, run.id, now, reply, step.prefix);
  }
  return { outcome: "work", turn: ask.speaker };
}

function speakerOf({ journal }: StepContext): Pick<Ask, "speaker" | "workedMs"> {
  return { speaker: journal.turn, workedMs: workedMs(journal.entries) };
}

function peersOf(step: StepContext): Peers {
  const tools = askTools(step.protocol, placeOf(step.journal.turn).node);
  return {
    tools: tools.map(({ peer, ...tool }) => ({ ...tool, source: { peer } })),
    ask: (question: Question): ReturnType<Peers["ask"]> => consult(step, question),
  };
}

async function consult(step: StepContext, question: Question): ReturnType<Peers["ask"]> {
  const { platform, run, protocol, journal } = step;
  const call = `${journal.turn}/${question.reply}/${question.index}`;
  for (let conversation = await readConversation(platform, run.id, step.prefix); ; ) {
    const ask = conversation.filter((message) => message.type === "ask").find((other) => other.call === call);
    if (ask) return askOutcome(protocol, conversation, ask);
    conversation = await appendPeerMessage(
      platform,
      run.id,
      conversation,
      await newAsk(step, conversation, call, question),
      step.prefix,
    );
  }
}

async function newAsk(
  step: StepContext,
  conversation: Conversation,
  call: string,
  { peer, question }: Question,
): Promise<Ask> {
  const { platform, run, protocol, journal, staleEdges } = step;
  const from = placeOf(journal.turn).node;
  const link = linkOf(from, peer);
  // A child run is a pinned copy, which no draft reaches.
  const isRemoved =
    step.prefix === "" && !staleEdges.includes(link) && (await draftLinks(platform, run.protocol))?.has(link) === false;
  const reason = isRemoved ? "edge_removed" : limitExceeded(protocol, conversation, speakerOf(step));
  const answer = reason
    ? { rejection: reason, text: rejection(protocol, reason) }
    : { turn: askTurn(step.prefix + peer, acceptedAsks(conversation).length + 1) };
  const heads = (await movedHeads(step.workspace)).map(({ id }) => id);
  return { type: "ask", call, from, to: peer, text: question, ...speakerOf(step), heads, answer };
}

function askOutcome(protocol: Protocol, conversation: Conversation, ask: Ask): Awaited<ReturnType<Peers["ask"]>> {
  if ("rejection" in ask.answer) {
    return {
      text: peerReply(protocol, ask.to, { state: "rejected", text: ask.answer.text }),
      isError: true,
      overLimit: ask.answer.rejection !== "edge_removed",
    };
  }
  const reply = replyTo(conversation, ask);
  if (!reply) return ask.answer;
  const { state, text, fields, moved = [] } = reply;
  const said = state === "completed" ? { state, text, fields } : { state, text };
  const note = moved.length > 0 ? `\n\n${headMoved(moved)}` : "";
  return { text: peerReply(protocol, ask.to, said) + note, isError: state !== "completed" };
}
