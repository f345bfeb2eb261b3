import { isNested } from "./fields.ts";
import type { Protocol, ProtocolNode, Settings } from "./schema.ts";

// Which documents hold a key that format 1 lacks, and so must be stored as format 2.

const FORMAT_1_SETTINGS = new Set(["temperature", "maxTokens", "effort"]);

export function settingsNeedFormat2(settings: Settings = {}): boolean {
  return Object.keys(settings).some((key) => !FORMAT_1_SETTINGS.has(key));
}

export function needsFormat2({ settings, nodes }: Protocol): boolean {
  return settingsNeedFormat2(settings) || Object.values(nodes).some(nodeNeedsFormat2);
}

function nodeNeedsFormat2(node: ProtocolNode): boolean {
  if (node.type === "score") return false;
  if (Object.values(node.output).some(isNested)) return true;
  return node.type === "agent" && [node.settings, node.critic?.settings].some(settingsNeedFormat2);
}
