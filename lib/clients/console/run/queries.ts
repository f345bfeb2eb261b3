import { notifyManager, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useEffect, useSyncExternalStore } from "react";
import { nodeOfTurn, pauseSeconds } from "../../client/turns.ts";
import { allPages, api, isActive, POLL_MS, polling, queries, type Run, type Schemas, unwrap } from "../api.ts";

export function runKey(id: string | undefined): [string, string, string | undefined] {
  return ["runs", "one", id];
}

/** Someone elsewhere may resume a run in these, or confirm its parks. */
const UNSETTLED: Run["status"][] = ["paused", "failed", "awaiting_operator"];

/** The pause between reads of a run: `leastMs`, or longer for a very large run. */
export function pauseMs(run: Run, leastMs: number): number {
  return 1000 * pauseSeconds(run, leastMs / 1000);
}

/** Only glances at an active run, and holds no stream. `useFollowedRun` keeps up with one, and then does the reading. */
export function useRun(id: string | undefined, isFollowed = false): UseQueryResult<Run> {
  const queryKey = runKey(id);
  return useQuery({
    queryKey,
    enabled: id !== undefined,
    async queryFn(): Promise<Run> {
      const run = await unwrap(api.GET("/v1/runs/{id}", { params: { path: { id: id ?? "" } } }));
      const hasChanged = (queries.getQueryData<Run>(queryKey) ?? run).status !== run.status;
      // Refresh the board first, so that a finished run is never shown beside a stale board.
      if (run.backlog && hasChanged) await queries.invalidateQueries({ queryKey: ["backlogs", run.backlog] });
      return run;
    },
    refetchInterval: polling<Run>((run) =>
      isActive(run) ? !isFollowed && pauseMs(run, POLL_MS.idle) : UNSETTLED.includes(run.status) && POLL_MS.idle,
    ),
  });
}

export type Spec = Record<"protocol" | "input", Record<string, unknown>>;

export function useSpec(id: string | undefined): UseQueryResult<Spec> {
  return useQuery({
    queryKey: [...runKey(id), "spec"],
    enabled: id !== undefined,
    queryFn: () => unwrap(api.GET("/v1/runs/{id}/spec", { params: { path: { id: id ?? "" } } })),
    staleTime: Number.POSITIVE_INFINITY,
  });
}

type Part<T> = { data: T | undefined; error: Error | null; refetch(): unknown };

type PartOptions<T> = {
  name: string[];
  /** Values from the run. The part is refetched whenever they, or the run's status, change. */
  deps?: unknown[];
  /** Also refetched after each read of the run, for a part that an event may change and leave the run as it was. */
  isLive?: boolean;
  everyMs?: number | false;
  read(before: T | undefined): Promise<T>;
};

function onQueryChange(listener: () => void): () => void {
  return queries.getQueryCache().subscribe(notifyManager.batchCalls(listener));
}

/** A part of a run. One read is in flight at a time, and the last begins after the last change. */
export function usePart<T>(run: Run, { name, deps, isLive, everyMs = false, read }: PartOptions<T>): Part<T> {
  const queryKey = [...runKey(run.id), ...name];
  const readAt = useSyncExternalStore(
    onQueryChange,
    () => isLive && queries.getQueryState(runKey(run.id))?.dataUpdatedAt,
  );
  const mark = JSON.stringify([run.status, run.stoppedAt, deps, readAt]);
  const { data, error, isFetching, refetch } = useQuery({
    queryKey,
    queryFn: async () => ({ mark, value: await read(queries.getQueryData<{ value: T }>(queryKey)?.value) }),
    staleTime: Number.POSITIVE_INFINITY,
    refetchInterval: polling(() => everyMs),
  });
  const isBehind = data !== undefined && data.mark !== mark && !isFetching && !error;
  // `data` is a dependency because a read may already be stale when it arrives.
  useEffect(() => {
    if (isBehind) refetch({ cancelRefetch: false });
  }, [isBehind, data, refetch]);
  return { data: data?.value, error, refetch };
}

/** Tool calls and verdicts don't change the run's document. */
function nodeChanges(run: Run, turn: string): Pick<PartOptions<unknown>, "deps" | "isLive"> {
  const state = run.nodes[nodeOfTurn(turn)];
  return { deps: [state], isLive: state?.status === "running" };
}

export function useRunNode(run: Run, node: string): Part<Schemas["Node"]> {
  return usePart(run, {
    name: ["nodes", node],
    ...nodeChanges(run, node),
    read: () => unwrap(api.GET("/v1/runs/{id}/nodes/{node}", { params: { path: { id: run.id, node } } })),
  });
}

type Turn = Schemas["Turn"];

export function usePasses(run: Run, node: string): Part<Turn[]> {
  const [path, query] = [{ id: run.id, node }, { kind: "pass", limit: 1000 } as const];
  return usePart(run, {
    name: ["nodes", node, "passes"],
    deps: [run.nodes[node]],
    read: () =>
      allPages((cursor) =>
        unwrap(api.GET("/v1/runs/{id}/nodes/{node}/turns", { params: { path, query: { ...query, cursor } } })),
      ),
  });
}

/** The first items of a map, or of one of its passes. */
export function useItems(
  run: Run,
  outer: string,
  query: { limit: number; status?: Turn["status"] },
): Part<{ turns: Turn[]; hasMore: boolean }> {
  const params = { path: { id: run.id, node: outer }, query };
  return usePart(run, {
    name: ["nodes", outer, "items"],
    deps: [run.nodes[nodeOfTurn(outer)], query],
    async read() {
      const { items, nextCursor } = await unwrap(api.GET("/v1/runs/{id}/nodes/{node}/turns", { params }));
      return { turns: items, hasMore: nextCursor !== null };
    },
  });
}

export function useSteps(run: Run, node: string): Part<Schemas["Step"][]> {
  const path = { id: run.id, node };
  return usePart(run, {
    name: ["nodes", node, "steps"],
    ...nodeChanges(run, node),
    read: () =>
      allPages((cursor) =>
        unwrap(api.GET("/v1/runs/{id}/nodes/{node}/steps", { params: { path, query: { cursor } } })),
      ),
  });
}
