import { useSyncExternalStore } from "react";

// The key is in sessionStorage, so closing the tab signs out.

const ITEM = "consort-key";
const listeners = new Set<() => void>();
let refusal: string | undefined;

export function currentKey(): string | null {
  return sessionStorage.getItem(ITEM);
}

/** Why the API stopped taking the last key, until there is another. */
export function whySignedOut(): string | undefined {
  return refusal;
}

export function setKey(key: string | null, reason?: string): void {
  refusal = reason;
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
export function takeKeyFromLink(returnTo = "#/"): boolean {
  const key = /^#key=(.*)$/.exec(location.hash)?.[1];
  if (key === undefined) return false;
  history.replaceState(null, "", returnTo);
  setKey(key);
  return true;
}
