import { agentNodes, agentOf, nodeOf } from "./agent.ts";
import { childOf } from "./children.ts";
import { DEFAULT_MAX_ITEMS } from "./flow-schema.ts";
import { loopsAround } from "./loops.ts";
import { perProtocol } from "./per-protocol.ts";
import { roleOf } from "./roles.ts";
import type { Protocol, ProtocolNode } from "./schema.ts";

export function mostItems({ each, maxItems = DEFAULT_MAX_ITEMS }: ProtocolNode): number {
  return each === undefined ? 1 : maxItems;
}

/** How often a node may run, over all its items and passes. */
export function mostTurns(protocol: Protocol, id: string): number {
  return loopsAround(protocol, id).reduce((turns, { max }) => turns * max, mostItems(nodeOf(protocol, id)));
}

/** With tools, `maxIterations` calls may use them, one more may only finish, and the last has none. */
function callsPerAnswer(protocol: Protocol, id: string): { answering: number; extracting: number } {
  const { tools, datasets, finishing, mayAsk, maxIterations, output } = agentOf(protocol, id);
  const hasTools = tools.length + datasets.length > 0 || finishing || mayAsk || protocol.strategy === "peer";
  return { answering: hasTools ? maxIterations + 2 : 1, extracting: Object.keys(output).length > 0 ? 1 : 0 };
}

function callsPerTurn(protocol: Protocol, id: string): number {
  const child = childOf(protocol, id);
  if (child) return mostModelCalls(child.protocol);
  const role = roleOf(protocol, id);
  if (nodeOf(protocol, id).type !== "agent" || role === "peer") return 0;
  const { answering, extracting } = callsPerAnswer(protocol, id);
  const { critic } = agentOf(protocol, id);
  const attempts = 1 + (critic?.maxRevisions ?? 0);
  const reviews = critic ? attempts - (critic.onExhausted === "accept" ? 1 : 0) : 0;
  // A review may need a second call to repair its verdict.
  return attempts * (answering + extracting) + 2 * reviews + (role === "supervisor" ? answering : 0);
}

function callsOfPeers(protocol: Protocol): number {
  if (protocol.strategy !== "peer") return 0;
  const answers = agentNodes(protocol).map(([id]) => callsPerAnswer(protocol, id));
  return protocol.limits.peerCalls * Math.max(...answers.map(({ answering, extracting }) => answering + extracting));
}

const boundOf = perProtocol((protocol: Protocol) => {
  const calls = Object.keys(protocol.nodes).map((id) => mostTurns(protocol, id) * callsPerTurn(protocol, id));
  return { calls: calls.reduce((sum, each) => sum + each, callsOfPeers(protocol)) };
});

/** The most replies that a valid protocol's run can buy, unless it is resumed. Every branch counts as taken. */
export function mostModelCalls(protocol: Protocol): number {
  return boundOf(protocol).calls;
}
