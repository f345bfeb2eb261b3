import { Controls, getViewportForBounds, MarkerType, ReactFlow, ReactFlowProvider, useReactFlow } from "@xyflow/react";
import { memo, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import type { Run } from "../api.ts";
import { counted } from "../parts/quantities.tsx";
import { useSize } from "../parts/size.ts";
import { Empty } from "../parts/states.tsx";
import { type Block, type Box, type Layout, type Line, layOut, type Place } from "./layout.ts";
import { type ClusterNode, ClusterShape, type LineEdge, LineShape, type MemberNode, MemberShape } from "./shapes.tsx";
import { type Team, teamOf } from "./team.ts";

type Props = {
  /** Any parsed draft, however broken. */
  protocol: unknown;
  run?: Run;
  selected?: string;
  invalid?: ReadonlySet<string>;
  onSelect(id: string): void;
};

const NODE_TYPES = { member: MemberShape, cluster: ClusterShape };
const EDGE_TYPES = { line: LineShape };
const ARROW = { type: MarkerType.ArrowClosed, width: 16, height: 16 };
const VERBS = { work: "sends to", talk: "talks with", loop: "sends back to", closing: "is followed by" };
const MARGIN = 14;
const NARROW = { width: 480, columns: 4 };
const HEIGHT = { least: 220, most: 680 };
const LEAST_FITTED_ZOOM = 0.45;

/** Memoized, so that typing in the editor doesn't redraw it. */
export const Graph = memo(TeamGraph);

function TeamGraph({ protocol, ...rest }: Props): ReactNode {
  const team = useMemo(() => teamOf(protocol), [protocol]);
  if (!team?.members.size) return <Empty title="Nothing to draw">A protocol needs from 1 to 200 nodes, by id.</Empty>;
  return (
    <ReactFlowProvider>
      <Canvas team={team} {...rest} />
    </ReactFlowProvider>
  );
}

/** An edit that leaves the wiring as it was moves nothing. */
function useLayout({ wiring }: Team, mostColumns: number): Layout {
  const key = JSON.stringify(wiring);
  return useMemo(() => layOut(wiring, mostColumns), [key, mostColumns]);
}

/** Without `measured`, React Flow would drop the edges and measure again whenever a status changed. */
function framed({ x, y, width, height }: Box): Pick<MemberNode, "position" | "width" | "height" | "measured"> {
  return { position: { x, y }, width, height, measured: { width, height } };
}

function captionOf({ ids }: Block, { members }: Team, run: Run | undefined): string {
  const [role, other] = new Set(ids.map((id) => members.get(id)?.role));
  const all = counted(ids.length, other === undefined && role ? role : "node");
  const tally = (["completed", "running", "failed"] as const).flatMap((status) => {
    const count = ids.filter((id) => run?.nodes[id]?.status === status).length;
    return count > 0 ? [`${count} ${status}`] : [];
  });
  return [all, ...tally].join(" · ");
}

function edgeOf({ from, to, kind, points, label }: Line, index: number, skipped: string[]): LineEdge {
  const isUntaken = [from, to].some(({ ids }) => ids.every((id) => skipped.includes(id)));
  const ends = [from, to].map(({ ids }) => ids.join(", ")).join(` ${VERBS[kind]} `);
  return {
    id: `line ${index}`,
    type: "line",
    source: `node ${from.ids[0]}`,
    target: `node ${to.ids[0]}`,
    className: isUntaken ? `${kind} untaken` : kind,
    ariaLabel: [ends, label?.text, isUntaken && "not taken"].filter(Boolean).join(", "),
    data: { points, label },
    markerEnd: kind === "talk" ? undefined : ARROW,
  };
}

function Canvas({ team, run, selected, invalid, onSelect }: Omit<Props, "protocol"> & { team: Team }): ReactNode {
  const frame = useRef<HTMLElement>(null);
  const size = useSize(frame);
  const layout = useLayout(team, size && size.width < NARROW.width ? NARROW.columns : Number.POSITIVE_INFINITY);
  const { setViewport, setCenter, getZoom } = useReactFlow();
  const [isReady, setReady] = useState(false);

  useEffect(() => {
    if (!size || !isReady) return;
    const bounds = { x: 0, y: 0, width: layout.width, height: layout.height };
    const fitted = getViewportForBounds(bounds, size.width, size.height, LEAST_FITTED_ZOOM, 1, `${MARGIN}px`);
    // A graph that is too tall to fit is shown from its top.
    setViewport({ ...fitted, y: Math.max(fitted.y, MARGIN) });
  }, [layout, size, isReady, setViewport]);

  function reveal(element: HTMLElement, { x, y, width, height }: Place): void {
    const [inner, outer] = [element.getBoundingClientRect(), frame.current?.getBoundingClientRect()];
    if (!outer || !element.matches(":focus-visible")) return;
    const isInside =
      inner.left >= outer.left && inner.right <= outer.right && inner.top >= outer.top && inner.bottom <= outer.bottom;
    if (!isInside) setCenter(x + width / 2, y + height / 2, { zoom: getZoom() });
  }

  const clusters = layout.clusters.map(
    (cluster): ClusterNode => ({
      id: `cluster ${cluster.ids[0]}`,
      type: "cluster",
      ...framed(cluster),
      data: { caption: captionOf(cluster, team, run) },
    }),
  );
  const members = layout.places.flatMap((place): MemberNode[] => {
    const { id, isCompact } = place;
    const member = team.members.get(id);
    if (!member) return [];
    const data = {
      member,
      state: run?.nodes[id],
      isCompact,
      isSelected: id === selected,
      isInvalid: invalid?.has(id) ?? false,
      onSelect: () => onSelect(id),
      onFocus: (element: HTMLElement) => reveal(element, place),
    };
    return [{ id: `node ${id}`, type: "member", ...framed(place), data }];
  });
  const skipped = team.wiring.ids.filter((id) => run?.nodes[id]?.status === "skipped");
  const edges = useMemo(
    () => layout.lines.map((line, index) => edgeOf(line, index, skipped)),
    [layout, skipped.join(" ")],
  );

  const minHeight = Math.min(Math.max(layout.height + 2 * MARGIN, HEIGHT.least), HEIGHT.most);
  return (
    <section ref={frame} className="graph" aria-label="Graph" style={{ minHeight }}>
      <ReactFlow<MemberNode | ClusterNode, LineEdge>
        nodes={[...clusters, ...members]}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        onInit={() => setReady(true)}
        minZoom={0.1}
        defaultMarkerColor={null}
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        disableKeyboardA11y
        deleteKeyCode={null}
        panActivationKeyCode={null}
        selectionKeyCode={null}
        zoomOnScroll={false}
        zoomOnDoubleClick={false}
        preventScrolling={false}
      >
        <Controls position="top-right" showInteractive={false} fitViewOptions={{ maxZoom: 1 }} />
      </ReactFlow>
    </section>
  );
}
