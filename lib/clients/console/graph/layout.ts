import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";
import type { Wiring } from "./team.ts";

export type Point = { x: number; y: number };
type Size = { width: number; height: number };
export type Box = Point & Size;

/** One node, or a cluster of nodes with identical edges, drawn in one frame. */
export type Block = Box & { ids: string[]; columns: number };
export type Place = Box & { id: string; isCompact: boolean };
type Line = { from: Block; to: Block; points: Point[] };
export type Layout = Size & { places: Place[]; clusters: Block[]; lines: Line[] };

const CARD: Size = { width: 172, height: 58 };
const CHIP: Size = { width: 108, height: 26 };
const FRAME = { gap: 4, padding: 8, caption: 28 };
const SPACE = { beside: 14, below: 44 };
const SMALLEST_CLUSTER = 6;

/** With more edges than this, dagre would freeze the page, and the result would be unreadable anyway. */
const MOST_ROUTED_LINES = 250;

export function layOut(wiring: Wiring, mostColumns: number): Layout {
  const blocks = groupsOf(wiring).map((ids): Block => {
    // A chip is about four times as wide as it is high, so this keeps a cluster nearly square.
    const columns = Math.min(Math.ceil(Math.sqrt(ids.length / 3)), mostColumns);
    return { ids, columns, x: 0, y: 0, ...sizeOf(ids.length, columns) };
  });
  const lines = linesBetween(blocks, wiring);
  if (lines.length > MOST_ROUTED_LINES) arrangeInRows(blocks, lines);
  else arrangeInRanks(blocks, lines);

  const corners = [
    ...blocks.map(({ x, y, width, height }) => ({ x: x + width, y: y + height })),
    ...lines.flatMap(({ points }) => points),
  ];
  return {
    width: corners.reduce((most, { x }) => Math.max(most, x), 0),
    height: corners.reduce((most, { y }) => Math.max(most, y), 0),
    places: blocks.flatMap(placesIn),
    clusters: blocks.filter(({ ids }) => ids.length > 1),
    lines,
  };
}

function groupsOf({ ids, links }: Wiring): string[][] {
  const ends = new Map(ids.map((id): [string, [string[], string[]]] => [id, [[], []]]));
  for (const [from, to] of links) {
    ends.get(to)?.[0].push(from);
    ends.get(from)?.[1].push(to);
  }
  const alike = new Map<string, string[]>();
  for (const [id, [incoming, outgoing]] of ends) {
    const key = JSON.stringify([incoming.toSorted(), outgoing.toSorted()]);
    alike.set(key, [...(alike.get(key) ?? []), id]);
  }
  return [...alike.values()].flatMap((group) => (group.length < SMALLEST_CLUSTER ? group.map((id) => [id]) : [group]));
}

function sizeOf(count: number, columns: number): Size {
  if (count === 1) return CARD;
  return {
    width: columns * (CHIP.width + FRAME.gap) - FRAME.gap + 2 * FRAME.padding,
    height: Math.ceil(count / columns) * (CHIP.height + FRAME.gap) - FRAME.gap + FRAME.caption + FRAME.padding,
  };
}

function placesIn({ ids, columns, x, y }: Block): Place[] {
  if (ids.length === 1) return ids.map((id) => ({ id, x, y, ...CARD, isCompact: false }));
  return ids.map((id, index) => ({
    id,
    x: x + FRAME.padding + (index % columns) * (CHIP.width + FRAME.gap),
    y: y + FRAME.caption + Math.floor(index / columns) * (CHIP.height + FRAME.gap),
    ...CHIP,
    isCompact: true,
  }));
}

/** A cluster is drawn with its first member's edges. */
function linesBetween(blocks: Block[], { links }: Wiring): Line[] {
  const byFirst = new Map(blocks.map((block) => [block.ids[0], block]));
  return links.flatMap(([source, target]) => {
    const [from, to] = [byFirst.get(source), byFirst.get(target)];
    return from && to ? [{ from, to, points: [] }] : [];
  });
}

function arrangeInRanks(blocks: Block[], lines: Line[]): void {
  // Dagre keeps its nodes in plain objects, where an id such as `constructor` would go wrong.
  const nameOf = (block: Block): string => `block ${blocks.indexOf(block)}`;
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ nodesep: SPACE.beside, ranksep: SPACE.below });
  for (const block of blocks) graph.setNode(nameOf(block), { width: block.width, height: block.height });
  // Dagre puts the last edge leftmost.
  for (const { from, to } of lines.toReversed()) graph.setEdge(nameOf(from), nameOf(to), {});
  layout(graph);
  for (const block of blocks) {
    const { x = 0, y = 0 } = graph.node(nameOf(block));
    Object.assign(block, { x: x - block.width / 2, y: y - block.height / 2 });
  }
  for (const line of lines) line.points = graph.edge(nameOf(line.from), nameOf(line.to)).points ?? [];
}

function arrangeInRows(blocks: Block[], lines: Line[]): void {
  const rowWidth = Math.sqrt(blocks.length / 2) * (CARD.width + SPACE.beside);
  let [x, y, bottom] = [0, 0, 0];
  for (const block of blocks) {
    if (x > rowWidth) [x, y] = [0, bottom + SPACE.below];
    Object.assign(block, { x, y });
    x += block.width + SPACE.beside;
    bottom = Math.max(bottom, y + block.height);
  }
  for (const { from, to, points } of lines) {
    points.push({ x: from.x + from.width / 2, y: from.y + from.height }, { x: to.x + to.width / 2, y: to.y });
  }
}
