import type { UseQueryResult } from "@tanstack/react-query";
import { useEffect, useMemo, useSyncExternalStore } from "react";
import type { Draft } from "../../client/drafts.ts";
import { RunFeed } from "../../client/feed.ts";
import { runEvents } from "../../client/index.ts";
import { rootOf } from "../../client/turns.ts";
import { api, isActive, isRefusal, POLL_MS, queries, type Run } from "../api.ts";
import { runKey, useRun } from "./queries.ts";

/** Drafts are kept outside React's state, so that a delta redraws them and not the page. */
export type DraftStore = { subscribe(onChange: () => void): () => void; read(): readonly Draft[] };

function onVisibility(onChange: () => void): () => void {
  document.addEventListener("visibilitychange", onChange);
  return () => document.removeEventListener("visibilitychange", onChange);
}

function feedOf(id: string): { feed: RunFeed; drafts: DraftStore } {
  const listeners = new Set<() => void>();
  let frame = 0;
  const redraw = (): void => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => {
      for (const listener of listeners) listener();
    });
  };
  // A child run has no stream of its own. A broken stream is not retried here, so that the next read shows the failure.
  const feed = new RunFeed((from) => runEvents(api, rootOf(id), { ...from, retrySeconds: 0 }), redraw);
  const subscribe = (listener: () => void): (() => void) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  };
  return { feed, drafts: { subscribe, read: () => feed.drafts } };
}

async function keepUp(id: string, feed: RunFeed, signal: AbortSignal): Promise<void> {
  const queryKey = runKey(id);
  for (;;) {
    await feed.untilStale(queries.getQueryData<Run>(queryKey) ?? { nodes: {} }, POLL_MS.active / 1000, signal);
    if (signal.aborted) return;
    await queries.refetchQueries({ queryKey, exact: true });
  }
}

/**
 * A run, kept up to date by its events. A browser allows six connections to a host, among all its tabs, so a page
 * follows one run at most, and only while the page can be seen.
 */
export function useFollowedRun(
  id: string | undefined,
  isWanted = true,
): { query: UseQueryResult<Run>; drafts: DraftStore } {
  const query = useRun(id, isWanted);
  const { feed, drafts } = useMemo(() => feedOf(id ?? ""), [id]);
  const isVisible = useSyncExternalStore(onVisibility, () => document.visibilityState === "visible");
  const isFollowing = isWanted && isVisible && query.data && isActive(query.data) && !isRefusal(query.error);
  useEffect(() => {
    if (!isFollowing || id === undefined) return;
    const leaving = new AbortController();
    void keepUp(id, feed, leaving.signal);
    return () => leaving.abort();
  }, [isFollowing, id, feed]);
  return { query, drafts };
}
