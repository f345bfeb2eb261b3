/** A chain in which each node's system message is its id, so that the fake provider can tell who is calling. */
export function chain(ids: string[], overrides: Record<string, object> = {}) {
  return {
    nodes: Object.fromEntries(ids.map((id) => [id, { system: id, prompt: `Task for ${id}.`, ...overrides[id] }])),
    edges: ids.length > 1 ? [ids] : [],
  };
}

export function numbered(count: number, prefix = "n"): string[] {
  return Array.from({ length: count }, (_, index) => `${prefix}${index}`);
}

export function withBlock(text: string, fields: object): string {
  return `${text}\n\n\`\`\`json\n${JSON.stringify(fields)}\n\`\`\``;
}

export function verdict(approved: boolean, feedback = ""): string {
  return withBlock("Reviewed.", { approved, feedback });
}

export const CRITIC = { system: "critic", prompt: "Check it." };
