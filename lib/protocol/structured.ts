import { agentNodeOf } from "./agent.ts";
import { neighbours } from "./graph.ts";
import type { Protocol } from "./schema.ts";

export function wantsStructured(protocol: Protocol, id: string): boolean {
  const { settings, output } = agentNodeOf(protocol, id);
  return (settings?.structured ?? protocol.settings.structured) === true && Object.keys(output).length > 0;
}

/**
 * Whether the node's answer is asked for as one JSON object. Never for a node with any tools: many providers reject a
 * response schema together with tools, and others then never call a tool.
 */
export function isStructured(protocol: Protocol, id: string): boolean {
  if (!wantsStructured(protocol, id)) return false;
  const { tools, datasets, mayPark, mayAsk } = agentNodeOf(protocol, id);
  const hasPeers = protocol.strategy === "peer" && neighbours(protocol, id).length > 0;
  return tools.length === 0 && datasets.length === 0 && !mayPark && !mayAsk && !hasPeers;
}

export function isCriticStructured(protocol: Protocol, id: string): boolean {
  return (agentNodeOf(protocol, id).critic?.settings?.structured ?? protocol.settings.structured) === true;
}
