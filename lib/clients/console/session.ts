import { useSyncExternalStore } from "react";

// The key is kept for the tab alone, so closing that signs out.

const ITEM = "consort-key";
const listeners = new Set<() => void>();

export function currentKey(): string | null {
  return sessionStorage.getItem(ITEM);
}

export function setKey(key: string | null): void {
  if (key === null) sessionStorage.removeItem(ITEM);
  else sessionStorage.setItem(ITEM, key);
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useKey(): string | null {
  return useSyncExternalStore(subscribe, currentKey);
}

/** A sign-in link has its key after the #, which no request carries. It is taken out of the address at once. */
export function takeKeyFromLink(): boolean {
  const key = /^#key=(\w+)$/.exec(location.hash)?.[1];
  if (key === undefined) return false;
  history.replaceState(null, "", "#/");
  setKey(key);
  return true;
}
