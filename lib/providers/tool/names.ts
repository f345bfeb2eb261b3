import { sha256 } from "../../store/hash.ts";

export type ToolId = { connection: string; tool: string };

const LEGAL = /^[A-Za-z_][\w-]{0,63}$/;
const HASH_LENGTH = 8;
const STEM_LENGTH = 64 - "_".length - HASH_LENGTH;

/**
 * The name by which a model knows each tool, in the order given. Names are legal for every provider, distinct and
 * never `reserved`, and they depend on which tools there are but not on their order.
 */
export function toolNames(tools: ToolId[], reserved: ReadonlySet<string>): string[] {
  const uses = new Map<string, number>();
  for (const { tool } of tools) uses.set(tool, (uses.get(tool) ?? 0) + 1);
  const isShared = (name: string): boolean => uses.get(name) !== 1 || reserved.has(name);
  const keepsName = (name: string): boolean => LEGAL.test(name) && !isShared(name);

  const names = tools.map(({ tool }) => tool);
  const taken = new Set([...reserved, ...names.filter(keepsName)]);
  const renamed = tools
    .map(({ connection, tool }, index) => ({ connection, tool, index, key: JSON.stringify([connection, tool]) }))
    .filter(({ tool }) => !keepsName(tool))
    // Sorted, so that a hash collision is resolved the same way whatever the input order.
    .sort((a, b) => (a.key < b.key ? -1 : 1));

  for (const { connection, tool, index, key } of renamed) {
    // Prefix a shared name with its connection, so that the model can tell the tools apart.
    const name = freeName(stemOf(isShared(tool) ? `${connection}_${tool}` : tool), key, taken);
    taken.add(name);
    names[index] = name;
  }
  return names;
}

function stemOf(text: string): string {
  const legal = text.replace(/[^\w-]+/g, "_");
  return (/^[A-Za-z_]/.test(legal) ? legal : `_${legal}`).slice(0, STEM_LENGTH);
}

function freeName(stem: string, key: string, taken: ReadonlySet<string>): string {
  for (let attempt = 0; ; attempt++) {
    const name = `${stem}_${sha256(`${attempt}${key}`).slice(0, HASH_LENGTH)}`;
    if (!taken.has(name)) return name;
  }
}
