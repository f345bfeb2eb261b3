import { isDeepStrictEqual } from "node:util";
import { nodeDependencies } from "../../../protocol/dependencies.ts";
import { ancestors } from "../../../protocol/graph.ts";
import type { Protocol } from "../../../protocol/schema.ts";
import type { Run } from "../../client/index.ts";
import { LocalFile } from "../files/local-file.ts";

/** What a run is asked to do. */
export type Task = { protocol: Protocol; input: Record<string, unknown> };
export type Earlier = Task & { run: Pick<Run, "id" | "nodes"> };

/**
 * A run has one source, and the latest may have stopped short of what its own source had finished. So a later run, of
 * these from oldest to newest, is chosen only if it did work of its own that `next` can use, and offers no less in all.
 * Undefined if none did, which leaves the source that the first of them had.
 */
export function bestSource(runs: Earlier[], next: Task): Earlier | undefined {
  let best: { earlier: Earlier; turns: number } | undefined;
  for (const earlier of runs) {
    const nodes = untouchedNodes(earlier, next);
    const turns = nodes.reduce((sum, node) => sum + finishedTurns(node), 0);
    if (nodes.some(hasOwnWork) && turns >= (best?.turns ?? 0)) best = { earlier, turns };
  }
  return best?.earlier;
}

type NodeState = Run["nodes"][string];

/** The nodes that no edit has reached, in themselves or upstream. It only guides the choice: the backend decides. */
function untouchedNodes({ protocol, input, run }: Earlier, next: Task): NodeState[] {
  if (!isDeepStrictEqual(protocol.inputs, next.protocol.inputs)) return [];
  const isKept = ([name, value]: [string, unknown]): boolean =>
    value instanceof LocalFile ? value.is(input[name]) : isDeepStrictEqual(input[name], value);
  if (!Object.entries(next.input).every(isKept)) return [];
  const isSame = (id: string): boolean =>
    Object.hasOwn(protocol.nodes, id) &&
    isDeepStrictEqual(nodeDependencies(protocol, id), nodeDependencies(next.protocol, id));
  const same = new Set(Object.keys(next.protocol.nodes).filter(isSame));
  return Object.entries(run.nodes)
    .filter(([id]) => same.has(id) && ancestors(next.protocol, id).every((other) => same.has(other)))
    .map(([, node]) => node);
}

export function hasOwnWork(node: NodeState): boolean {
  return node.reusedFrom === undefined && finishedTurns(node) > 0;
}

function finishedTurns({ status, items, passes = 1 }: NodeState): number {
  const ofLatestPass = items?.completed ?? (status === "completed" ? 1 : 0);
  return Math.max(passes - 1, 0) * (items?.total ?? 1) + ofLatestPass;
}
