/** What looks like a JSON object in a reply, and the span that it takes up with its fence. */
export type JsonBlock = { json: string; start: number; end: number };

const OPENING = /(?<![`~])(?:`{3,}|~{3,})(?:[ \t]*(json))?\s*(?=\{)/gi;
const CLOSING = /^\s*(?:`{3,}|~{3,})(?![`~]|json)/i;

/** The whole reply if it is one object, else its fenced objects in order. Takes linear time. */
export function jsonBlocks(reply: string): JsonBlock[] {
  const trimmed = reply.trim();
  if (trimmed.startsWith("{") && objectEnd(trimmed, 0) === trimmed.length) {
    return [{ json: trimmed, start: 0, end: reply.length }];
  }

  const blocks: JsonBlock[] = [];
  for (const { 0: opening, 1: tag, index: start } of reply.matchAll(OPENING)) {
    if (start < (blocks.at(-1)?.end ?? 0)) continue;
    const from = start + opening.length;
    const to = objectEnd(reply, from);
    if (to === undefined) continue;
    const rest = reply.slice(to);
    // Models sometimes stop just short of the closing fence.
    const closing = CLOSING.exec(rest)?.[0] ?? (tag && rest.trimStart() === "" ? rest : undefined);
    if (closing !== undefined) blocks.push({ json: reply.slice(from, to), start, end: to + closing.length });
  }
  return blocks;
}

/**
 * Where the object that opens at `start` ends. Backticks inside its strings are just text. Giving up at a fence
 * character or backslash outside a string means that no stretch of a reply is scanned more than twice.
 */
function objectEnd(text: string, start: number): number | undefined {
  let depth = 0;
  let inString = false;
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (character === '"') inString = !inString;
    else if (inString) index += character === "\\" ? 1 : 0;
    else if (character === "{") depth++;
    else if (character === "}" && --depth === 0) return index + 1;
    else if (character === "`" || character === "~" || character === "\\") return undefined;
  }
  return undefined;
}
