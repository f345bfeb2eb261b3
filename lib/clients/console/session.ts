import { useSyncExternalStore } from "react";

// The key is in sessionStorage, so closing the tab signs out.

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

/** A sign-in link has its key in the fragment, which is never sent. It is removed from the URL at once. */
export function takeKeyFromLink(): boolean {
  const key = /^#key=(\w+)$/.exec(location.hash)?.[1];
  if (key === undefined) return false;
  history.replaceState(null, "", "#/");
  setKey(key);
  return true;
}
