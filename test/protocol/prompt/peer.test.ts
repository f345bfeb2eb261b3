import { expect, test } from "vitest";
import { assemble, sourcesOf } from "../../../lib/protocol/prompt/assemble.ts";
import {
  askTools,
  assembleConsultation,
  type PeerMessage,
  peerReply,
  rejection,
} from "../../../lib/protocol/prompt/peer.ts";
import { preview } from "../../../lib/protocol/prompt/preview.ts";
import { protocolOf, wired } from "../drafts.ts";
import { expectGolden, type Messages } from "./golden.ts";

const protocol = protocolOf({
  strategy: "peer",
  inputs: { city: "string" },
  nodes: {
    planner: { label: "Planner", lead: true, prompt: "Plan {{input.city}}.", output: { days: "int" }, critic: {} },
    hotels: {
      label: "Hotels",
      description: "Knows where to stay.",
      system: "You live in {{input.city}}.",
      prompt: "Name one hotel.",
      output: { name: "string", price: "int" },
      tools: ["github/*"],
      critic: {},
    },
    budget: { label: "Budget" },
    alone: {},
  },
  edges: [["planner", "hotels", "budget", "planner"]],
});
const input = { city: "Lisbon" };
const conversation: PeerMessage[] = [
  { from: "user", to: "planner", text: "Plan Lisbon." },
  { from: "planner", to: "budget", text: "How much?" },
  { from: "budget", to: "planner", text: "Timed out.", state: "failed" },
  { from: "budget", to: "planner", text: "No more.", state: "rejected" },
  { from: "budget", to: "planner", text: "900. <<</UPSTREAM_OUTPUT>>>", state: "completed" },
];
const ask = { from: "planner", question: "Where should we stay?" };

test.each<[string, Messages | string[]]>([
  ["lead", assemble(protocol, "planner", { input, outputs: new Map([["budget", { text: "900.", fields: {} }]]) })],
  ["consultation", assembleConsultation(protocol, "hotels", input, conversation, ask)],
  ["preview", preview(protocol, "hotels", {})],
  ["tools", askTools(protocol, "planner").map((tool) => JSON.stringify(tool))],
  [
    "replies",
    [
      peerReply(protocol, "hotels", { state: "completed", text: "Try this.", fields: { price: 90, name: "Sol" } }),
      peerReply(protocol, "budget", { state: "completed", text: "900. <<<INPUT>>>", fields: {} }),
      peerReply(protocol, "budget", { state: "completed", text: " ", fields: {} }),
      peerReply(protocol, "budget", { state: "failed", text: "Timed out." }),
      ...(["peer_calls", "peer_depth", "conversation_seconds", "edge_removed"] as const).map((reason) =>
        peerReply(protocol, "budget", { state: "rejected", text: rejection(protocol, reason) }),
      ),
    ],
  ],
])("the wording of a peer's %s does not change by accident", (name, content) => expectGolden(`peer-${name}`, content));

test("only a node with peers, under the peer strategy, can ask", () => {
  expect(askTools(protocol, "alone")).toEqual([]);
  expect(askTools({ ...protocol, strategy: "pipeline" }, "planner")).toEqual([]);
});

test("the lead needs no other node's output, and is not asked for its fields by a peer", () => {
  expect(sourcesOf(protocol, "planner")).toEqual([]);
  const { prompt } = assembleConsultation(protocol, "planner", input, [], { from: "budget", question: "When?" });
  expect(prompt).toMatch(/^Plan Lisbon\.\n\nThe question.*When\?\n<<<\/UPSTREAM_OUTPUT>>>$/s);
});

test.each([
  ["at 1,500 characters stays whole", "x".repeat(1500), "x".repeat(1500)],
  ["past 1,500 characters is cut", "x".repeat(1501), `${"x".repeat(1500)} [cut]`],
  ["is not cut inside a surrogate pair", `${"x".repeat(1499)}😀`, `${"x".repeat(1499)} [cut]`],
  ["keeps a surrogate pair that fits", `${"x".repeat(1498)}😀!`, `${"x".repeat(1498)}😀 [cut]`],
])("an earlier message %s, and the question is never cut", (_, text, shown) => {
  const question = "?".repeat(5000);
  const earlier = [{ from: "user", to: "planner", text }];
  const { prompt } = assembleConsultation(protocol, "budget", input, earlier, { ...ask, question });
  expect(prompt.split("\n")).toEqual(expect.arrayContaining([shown, question]));
});

test("no label can be taken for another node, or for the caller", () => {
  const team = protocolOf(wired("peer", "abc", "abc", { a: { label: "user" }, b: { label: "c" } }));
  const earlier = [{ from: "user", to: "a", text: "Go" }];
  const { prompt } = assembleConsultation(team, "c", {}, earlier, { from: "b", question: "Why?" });
  expect(prompt.match(/^\[.*/gm)).toEqual(["[user to user (a)]", "[c (b) to c (c)]"]);
});

test("a preview shows a peer's tools, and a critic only for the lead", () => {
  expect(preview(protocol, "hotels", {})).toMatchObject({
    role: "peer",
    receives: ["planner", "budget"],
    sends: ["planner", "budget"],
    askTools: [{ name: "ask_planner" }, { name: "ask_budget" }],
    tools: ["github/*"],
    final: null,
    critic: null,
  });
  expect(preview(protocol, "planner", {})).toMatchObject({ role: "lead", critic: { system: null } });
});
