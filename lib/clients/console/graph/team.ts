import { criticOf, labelOf, listedDatasets, nodeOf } from "../../../protocol/agent.ts";
import { successors } from "../../../protocol/graph.ts";
import { contactsOf, roleOf } from "../../../protocol/roles.ts";
import { salvage } from "../../../protocol/salvage.ts";
import type { Protocol } from "../../../protocol/schema.ts";
import { stemsOf } from "./stems.ts";

/** `role` is missing where a draft's wiring gives the node none. `stem` is the start of `label` that others share. */
export type Member = { id: string; label: string; stem: string; role?: string; hasCritic: boolean; hasData: boolean };

export type Wiring = { ids: string[]; links: [from: string, to: string][]; isDirected: boolean };

export type Team = { members: Map<string, Member>; wiring: Wiring; receiversOf(id: string): string[] };

/** The graph of a draft, as far as the server's own parser can salvage it. */
export function teamOf(document: unknown): Team | undefined {
  const protocol = salvage(document)?.protocol;
  if (!protocol) return undefined;
  const ids = Object.keys(protocol.nodes);
  const isDirected = protocol.strategy !== "peer";
  const isRepeat = (from: string, to: string): boolean =>
    !isDirected && ids.indexOf(to) < ids.indexOf(from) && successors(protocol, to).includes(from);
  const links = ids.flatMap((from) =>
    successors(protocol, from)
      .filter((to) => !isRepeat(from, to))
      .map((to): [string, string] => [from, to]),
  );
  const stems = stemsOf(ids.map((id) => labelOf(protocol, id)));
  return {
    members: new Map(ids.map((id) => [id, memberOf(protocol, id, stems)])),
    wiring: { ids, links, isDirected },
    receiversOf: (id) => contactsOf(protocol, id).sends,
  };
}

function memberOf(protocol: Protocol, id: string, stems: ReadonlyMap<string, string>): Member {
  const node = nodeOf(protocol, id);
  const { type } = node;
  const role = type === "agent" ? roleOf(protocol, id) : type;
  const label = labelOf(protocol, id);
  return {
    id,
    label,
    stem: stems.get(label) ?? "",
    role: role === "step" ? "agent" : role,
    hasCritic: criticOf(protocol, id) !== undefined,
    hasData: listedDatasets(node).length > 0,
  };
}
