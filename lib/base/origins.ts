const EXAMPLE = "https://app.example.com";

/** Why a browser would never send this text as its `Origin`, which is compared exactly. Undefined if it might. */
export function originProblem(text: string): string | undefined {
  const url = URL.canParse(text) && !/[*,]/.test(text) ? new URL(text) : undefined;
  // Not `url.origin`, which is "null" for the scheme of a browser extension or a desktop app.
  const origin = url?.host ? `${url.protocol}//${url.host}` : undefined;
  if (origin === text) return undefined;
  return `must be one exact origin with no path or wildcard, such as ${origin ?? EXAMPLE}`;
}
