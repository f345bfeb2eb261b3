import { own } from "../base/json.ts";
import type { Child, ChildNode, Protocol } from "./schema.ts";

/** Without a revision, this names the live one. */
export function childKey({ protocol, revision }: Pick<ChildNode, "protocol" | "revision">): string {
  return `${protocol}@${revision ?? "live"}`;
}

/** What a node runs. Undefined for another type of node, or in a draft that names an unknown protocol. */
export function childOf(protocol: Protocol, id: string): Child | undefined {
  const node = own(protocol.nodes, id);
  return node?.type === "protocol" ? own(protocol.children ?? {}, childKey(node)) : undefined;
}

/** The protocol, and every one that it runs at any depth. */
export function withDescendants(protocol: Protocol): Protocol[] {
  return [protocol, ...Object.values(protocol.children ?? {}).flatMap((child) => withDescendants(child.protocol))];
}

/** The protocol as its author could write it. */
export function asDocument({ children: _, ...document }: Protocol): Protocol {
  return document;
}
