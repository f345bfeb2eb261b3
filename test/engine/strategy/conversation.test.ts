import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  acceptedAsks,
  askAnsweredBy,
  limitError,
  limitExceeded,
  messagesOf,
  openAsks,
  turnBefore,
} from "../../../lib/engine/strategy/conversation.ts";
import { askTurn, nodeOfTurn } from "../../../lib/engine/strategy/turns.ts";
import type { Ask, Conversation, Rejection } from "../../../lib/store/conversation.ts";

type Stored = Conversation[number];

const refused = (rejection: Rejection): Ask["answer"] => ({ rejection, text: "Not now." });

function ask(call: string, speaker: string, answer: Ask["answer"], workedMs = 0): Ask & Stored {
  const to = "turn" in answer ? nodeOfTurn(answer.turn) : "expert";
  return { type: "ask", call, from: nodeOfTurn(speaker), to, text: "Why?", speaker, workedMs, answer, at: "" };
}

function reply({ call, from, to, answer }: Ask, workedMs = 0): Stored {
  const said = { text: "Because.", state: "completed", fields: {} } as const;
  return { type: "reply", call, from: to, to: from, speaker: answer.turn, workedMs, ...said, at: "" };
}

const FIRST = ask("1", "lead", { turn: "expert:ask-001" }, 4000);
const SECOND = ask("2", "expert:ask-001", { turn: "clerk:ask-002" });

test.each<[string, Conversation, number, Rejection | undefined]>([
  ["a first ask is within every limit", [], 0, undefined],
  [
    "an ask that was refused uses up no call",
    [FIRST, reply(FIRST), ask("3", "lead", refused("edge_removed"))],
    0,
    undefined,
  ],
  ["an answered ask still counts as a call", [FIRST, SECOND, reply(SECOND), reply(FIRST)], 0, "peer_calls"],
  ["an open ask counts towards the depth", [FIRST], 0, "peer_depth"],
  ["the times of all turns add up", [FIRST, reply(FIRST, 5000)], 5000, "conversation_seconds"],
  ["a turn's time is counted once, at its latest", [FIRST, reply(FIRST, 5000)], 4999, undefined],
])("%s", (_, conversation, workedMs, rejection) => {
  const limits = { peerCalls: 2, peerDepth: 1, conversationSeconds: 10 };
  expect(limitExceeded({ limits }, conversation, { speaker: "lead", workedMs })).toBe(rejection);
});

test("the limit that a run reports is the first that was met, and a removed edge is none", () => {
  const unlimited = [ask("0", "lead", refused("edge_removed")), FIRST];
  const limited = [
    ask("2", "expert:ask-001", refused("peer_depth")),
    reply(FIRST),
    ask("3", "lead", refused("peer_calls")),
  ];
  expect(limitError(unlimited)).toBeUndefined();
  expect(limitError([...unlimited, ...limited])).toMatchObject({ code: "peer_depth", node: "expert" });
});

test("a refused ask reads as a question and the peer's refusal", () => {
  expect(messagesOf([ask("1", "lead", refused("peer_calls"))])).toEqual([
    { from: "lead", to: "expert", text: "Why?", at: "" },
    { from: "expert", to: "lead", text: "Not now.", at: "", state: "rejected" },
  ]);
});

describe("however peers ask and reply", () => {
  const limits = fc.record({
    peerCalls: fc.integer({ min: 1, max: 6 }),
    peerDepth: fc.integer({ min: 1, max: 3 }),
    conversationSeconds: fc.integer({ min: 1, max: 20 }),
  });
  const actions = fc.array(fc.constantFrom("expert", "clerk", "reply"), { maxLength: 14, size: "max" });

  /** The turn on top of the stack works for a second, and then asks a peer or replies. */
  const histories = fc.tuple(limits, actions).map(([limits, actions]) => {
    const conversation: Conversation = [];
    const stack: Ask[] = [];
    const worked = new Map<string, number>();
    const moments = actions.map((action, n) => {
      const speaker = stack.at(-1)?.answer.turn ?? "lead";
      const workedMs = (worked.get(speaker) ?? 0) + 1000;
      worked.set(speaker, workedMs);
      if (action === "reply" && stack.length > 0) conversation.push(reply(stack.pop(), workedMs));
      else {
        const rejection = limitExceeded({ limits }, conversation, { speaker, workedMs });
        const answer = rejection ? refused(rejection) : { turn: askTurn(action, n) };
        conversation.push(ask(String(n), speaker, answer, workedMs));
        if (!rejection) stack.push(conversation.at(-1));
      }
      return { conversation: [...conversation], stack: [...stack] };
    });
    return { limits, conversation, moments };
  });

  function forAnyHistory(
    check: (history: typeof histories extends fc.Arbitrary<infer History> ? History : never) => void,
  ): void {
    fc.assert(fc.property(histories, check), { seed: 1605, numRuns: 150 });
  }

  test("no accepted ask exceeds peerCalls, peerDepth or conversationSeconds", () => {
    forAnyHistory(({ limits, conversation, moments }) => {
      const acceptedAt = conversation.flatMap(({ answer }, n) => (answer?.turn ? n + 1 : []));
      expect(acceptedAt.length).toBeLessThanOrEqual(limits.peerCalls);
      expect(Math.max(...moments.map(({ stack }) => stack.length))).toBeLessThanOrEqual(limits.peerDepth);
      expect(Math.max(...acceptedAt)).toBeLessThan(limits.conversationSeconds);
    });
  });

  test("the conversation alone gives the stack of waiting turns", () => {
    forAnyHistory(({ moments }) => {
      expect(moments.map(({ conversation }) => openAsks(conversation))).toEqual(moments.map(({ stack }) => stack));
    });
  });

  test("each peer's turn finds its own ask, and the turn that was asked before it", () => {
    forAnyHistory(({ conversation }) => {
      const asks = acceptedAsks(conversation);
      for (const [n, { answer }] of asks.entries()) {
        expect(askAnsweredBy(conversation, answer.turn)).toBe(asks[n]);
        expect(turnBefore(conversation, answer.turn)).toBe(asks[n - 1]?.answer.turn);
      }
    });
  });

  test("a later message never moves or changes an earlier one", () => {
    forAnyHistory(({ conversation, moments }) => {
      const earlier = messagesOf(moments[moments.length >> 1]?.conversation ?? []);
      expect(messagesOf(conversation).slice(0, earlier.length)).toEqual(earlier);
    });
  });
});
