import { withDescendants } from "./children.ts";
import { DEFAULT_CONCURRENCY } from "./flow-schema.ts";
import { perProtocol } from "./per-protocol.ts";
import type { Protocol, ProtocolNode } from "./schema.ts";

/** How many of a chain's or a pipeline's nodes may run at once. */
export function nodeConcurrency({ strategy, pipeline }: Protocol): number {
  return strategy === "pipeline" ? (pipeline?.maxConcurrency ?? 1) : 1;
}

export function itemConcurrency({ each, concurrency = DEFAULT_CONCURRENCY }: ProtocolNode): number {
  return each === undefined ? 1 : concurrency;
}

/** Whether a run may have several turns to do at one time. */
export function mayFanOut(protocol: Protocol): boolean {
  return fanningOut(protocol).length > 0;
}

const fanningOut = perProtocol((protocol: Protocol): Protocol[] =>
  withDescendants(protocol).filter(
    (each) =>
      each.strategy === "supervisor" ||
      nodeConcurrency(each) > 1 ||
      Object.values(each.nodes).some((node) => node.each !== undefined),
  ),
);
