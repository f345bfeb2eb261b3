const MAX_NAMED = 20;

export function listOf(names: string[]): string {
  const named = names.slice(0, MAX_NAMED).map((name) => JSON.stringify(name));
  return named.join(", ") + (names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "");
}
