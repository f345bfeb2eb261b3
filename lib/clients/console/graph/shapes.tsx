import { BaseEdge, type Edge, type EdgeProps, Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import type { ReactNode } from "react";
import type { Schemas } from "../api.ts";
import { toneOf } from "../parts/badges.tsx";
import type { Point } from "./layout.ts";
import type { Member } from "./team.ts";

type Status = Schemas["NodeStatus"];

export type MemberNode = Node<
  {
    member: Member;
    status?: Status;
    isCompact: boolean;
    isSelected: boolean;
    isInvalid: boolean;
    onSelect(): void;
    onFocus(element: HTMLElement): void;
  },
  "member"
>;
export type ClusterNode = Node<{ caption: string }, "cluster">;
export type LineEdge = Edge<{ points: Point[] }, "line">;

/** So that colour is never the only sign of a status. */
const SIGNS: Record<Status, string> = {
  pending: "○",
  running: "●",
  completed: "✓",
  failed: "✕",
  skipped: "–",
  cancelled: "⊘",
};

/** React Flow draws no edge to a node without these, though the edge's path comes from the layout. */
const HANDLES = (
  <>
    <Handle type="target" position={Position.Top} isConnectable={false} />
    <Handle type="source" position={Position.Bottom} isConnectable={false} />
  </>
);

export function MemberShape({ data }: NodeProps<MemberNode>): ReactNode {
  const { member, status, isCompact, isSelected, isInvalid, onSelect, onFocus } = data;
  const { id, label, stem, role = "no role", hasCritic } = member;
  const name = [label, role, hasCritic && "with a critic", status, isInvalid && "has problems"]
    .filter(Boolean)
    .join(", ");
  const tone = isInvalid ? "bad" : toneOf(status ?? "");
  return (
    <>
      {HANDLES}
      <button
        type="button"
        className={`member ${tone}${isCompact ? " compact" : ""}${isInvalid ? " invalid" : ""}`}
        data-node={id}
        data-status={status}
        aria-label={name}
        aria-pressed={isSelected}
        title={name}
        onClick={onSelect}
        onFocus={(event) => onFocus(event.currentTarget)}
      >
        <span className="member-line">
          {(isInvalid || status) && <span className="sign">{isInvalid ? "!" : status && SIGNS[status]}</span>}
          <strong>
            {stem && <span className="stem">{stem}</span>}
            <span>{label.slice(stem.length)}</span>
          </strong>
          {hasCritic && <span className="mark">{isCompact ? "c" : "critic"}</span>}
        </span>
        {!isCompact && (
          <span className="member-line">
            <span className={role === "lead" || role === "supervisor" ? "role leading" : "role"}>{role}</span>
            <span className="standing">{isInvalid ? "has problems" : status}</span>
          </span>
        )}
      </button>
    </>
  );
}

export function ClusterShape({ data }: NodeProps<ClusterNode>): ReactNode {
  return <div className="cluster">{data.caption}</div>;
}

/** Through the first and last points, and rounded at the others. */
function pathThrough(points: Point[]): string {
  const segments = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0) return `M${x},${y}`;
    if (!next) return `L${x},${y}`;
    const share = index === points.length - 2 ? 1 : 0.5;
    return `Q${x},${y} ${x + (next.x - x) * share},${y + (next.y - y) * share}`;
  });
  return segments.slice(0, points.length > 2 ? -1 : undefined).join(" ");
}

export function LineShape({ data, markerEnd }: EdgeProps<LineEdge>): ReactNode {
  return <BaseEdge path={pathThrough(data?.points ?? [])} markerEnd={markerEnd} interactionWidth={0} />;
}
