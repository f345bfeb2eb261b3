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

/** `boss` over these workers, each of which feeds the reviewer if there is one. */
export function supervised(workers: string[], overrides: Record<string, object> = {}, reviewer?: string) {
  const tail = reviewer ? [reviewer] : [];
  return {
    strategy: "supervisor",
    nodes: chain(["boss", ...workers, ...tail], overrides).nodes,
    edges: workers.map((worker) => ["boss", worker, ...tail]),
  };
}

/** Peers joined in a loop, led by the first. */
export function peers(ids: string[], overrides: Record<string, object> = {}) {
  const lead = { [ids[0]]: { lead: true, ...overrides[ids[0]] } };
  return { strategy: "peer", nodes: chain(ids, { ...overrides, ...lead }).nodes, edges: [[...ids, ids[0]]] };
}

export function asking(...questions: [peer: string, question: string][]) {
  return { toolCalls: questions.map(([peer, question]) => ({ name: `ask_${peer}`, arguments: { question } })) };
}
