import type { Storage } from "../../platform/platform.ts";
import { getProtocolRecord, readDraft } from "../../store/protocols.ts";
import type { Protocol } from "../schema.ts";

/** A key for an undirected edge, as the peer strategy uses. */
export function linkOf(a: string, b: string): string {
  return a < b ? `${a} ${b}` : `${b} ${a}`;
}

function linksOf(edges: Protocol["edges"]): Set<string> {
  return new Set(edges.flatMap((ids) => ids.slice(1).map((id, index) => linkOf(ids[index] ?? id, id))));
}

export async function draftLinks(storage: Storage, name: string): Promise<Set<string> | undefined> {
  const record = await getProtocolRecord(storage, name);
  const draft = record && (await readDraft(storage, record));
  return draft && linksOf(draft.edges);
}

/** The revision's links that the draft no longer has. A run ignores removals made before it started. */
export async function staleLinks(storage: Storage, protocol: Protocol): Promise<string[]> {
  const draft = await draftLinks(storage, protocol.name);
  return draft ? [...linksOf(protocol.edges)].filter((link) => !draft.has(link)) : [];
}
