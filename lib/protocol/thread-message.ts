// How a run's input and a thread's message stand for each other.

/** A single text is the message itself. Anything else is shown as JSON. */
export function messageOf(input: Record<string, unknown>): string {
  const [only, ...others] = Object.values(input).filter((value) => value !== null);
  return typeof only === "string" && others.length === 0 ? only : JSON.stringify(input);
}

/** Of a protocol's free-text inputs, the one that takes a chat's messages: the only one, or the only required one. */
export function messageInput(texts: { name: string; isRequired: boolean }[]): string | undefined {
  const candidates = texts.length === 1 ? texts : texts.filter(({ isRequired }) => isRequired);
  return candidates.length === 1 ? candidates[0]?.name : undefined;
}
