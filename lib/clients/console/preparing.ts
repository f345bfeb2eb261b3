import { useSyncExternalStore } from "react";

// The client waits out a 503 with `Retry-After`. This only lets the page say why it is still loading.

/** After this, a request that should have been repeated has been given up. */
const GRACE_MS = 30_000;

const waiting = new Map<string, ReturnType<typeof setTimeout>>();
const listeners = new Set<() => void>();

function change(url: string, seconds?: number): void {
  clearTimeout(waiting.get(url));
  if (seconds === undefined) waiting.delete(url);
  else waiting.set(url, setTimeout(change, seconds * 1000 + GRACE_MS, url));
  for (const listener of listeners) listener();
}

export function noteReply({ url }: Request, { status, headers }: Response): void {
  if (status === 503 && headers.has("retry-after")) change(url, Number(headers.get("retry-after")) || 0);
  else if (waiting.has(url)) change(url);
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useIsPreparing(): boolean {
  return useSyncExternalStore(subscribe, () => waiting.size > 0);
}
