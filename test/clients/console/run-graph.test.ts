import { expect, test } from "vitest";
import { type Box, layOut } from "../../../lib/clients/console/graph/layout.ts";
import { stemsOf } from "../../../lib/clients/console/graph/stems.ts";
import { teamOf } from "../../../lib/clients/console/graph/team.ts";
import { looped, router } from "../../support/graphs.ts";
import { chain, numbered, supervised } from "../../support/protocols.ts";

const overlap = (a: Box, b: Box) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

const many = numbered(60);

test.each([
  ["100 workers", supervised(numbered(100, "w"), {}, "judge")],
  ["a chain of 200", chain(numbered(200))],
  ["no edges", { nodes: chain(many).nodes }],
  ["every edge", { nodes: chain(many).nodes, edges: many.flatMap((a, n) => many.slice(n + 1).map((b) => [a, b])) }],
  ["a router", router()],
  ["a loop", looped()],
  [
    "loops, odd ids and faulty nodes",
    {
      strategy: "supervisor",
      nodes: { constructor: 1, "": null, b: { type: "scrpt" } },
      edges: [["constructor", "constructor", "b", "", "b"], ["b", "gone"], 7],
    },
  ],
])("each node gets a place of its own, with %s", (_, draft) => {
  const { places, width, height } = layOut(teamOf(draft).wiring, 6);
  expect(places.map(({ id }) => id).sort()).toEqual(Object.keys(draft.nodes).sort());
  expect(places.filter((a) => places.some((b) => a !== b && overlap(a, b)))).toEqual([]);
  expect(Number.isFinite(width + height)).toBe(true);
});

test("branches with different conditions are never drawn as one cluster, and no label covers a node", () => {
  const branches = numbered(8, "b");
  const conditions = Object.fromEntries(branches.map((id) => [id, { when: { "a.queue": id } }]));
  const again = { loop: { to: "b0", while: { "b0.ok": false }, max: 2 }, ...conditions.b0 };
  const { nodes } = chain(["a", ...branches], { ...conditions, b0: again });
  const { wiring } = teamOf({ strategy: "pipeline", nodes, edges: branches.map((id) => ["a", id]) });
  const { places, lines } = layOut(wiring, 6);
  expect(lines.map(({ label }) => label.text)).toEqual([
    ...branches.map((id) => `if a.queue is ${id}`),
    "at most 2 passes, while b0.ok is false",
  ]);
  expect(lines.filter(({ label }) => places.some((place) => overlap(label, place)))).toEqual([]);
});

test("workers stand left to right in the order of their edges", () => {
  const { places } = layOut(teamOf(supervised(["x", "y", "z"], {}, "judge")).wiring, 6);
  const workers = places.filter(({ id }) => id.length === 1).sort((a, b) => a.x - b.x);
  expect(workers.map(({ id }) => id)).toEqual(["x", "y", "z"]);
});

test.each([
  [
    ["worker_017", "worker_018", "boss"],
    ["worker_", "worker_", ""],
  ],
  [
    ["w1", "w10", "w2"],
    ["w", "w", "w"],
  ],
  [
    ["Analyst North", "Analyst Norway"],
    ["Analyst ", "Analyst "],
  ],
  [
    ["分析员甲", "分析员乙", "a😀", "a😁"],
    ["分析员", "分析员", "a", "a"],
  ],
])("of %j, only what doesn't tell them apart may be cut", (labels, stems) => {
  expect(labels.map((label) => stemsOf(labels).get(label))).toEqual(stems);
});

test("peers that are joined both ways share one line", () => {
  expect(teamOf({ strategy: "peer", nodes: { a: {}, b: {} }, edges: [["a", "b", "a"]] }).wiring.links).toEqual([
    { from: "a", to: "b", kind: "talk" },
  ]);
});
