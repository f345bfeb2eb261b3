import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { allPages, api, isGoing, POLL_MS, polling, queries, type Run, type Schemas, unwrap } from "../api.ts";

export function runKey(id: string | undefined): [string, string, string | undefined] {
  return ["runs", "one", id];
}

/** Someone elsewhere may resume a run in these, or confirm its parks. */
const UNSETTLED: Run["status"][] = ["paused", "failed", "awaiting_operator"];

export function useRun(id: string | undefined): UseQueryResult<Run> {
  const queryKey = runKey(id);
  return useQuery({
    queryKey,
    enabled: id !== undefined,
    async queryFn(): Promise<Run> {
      const run = await unwrap(api.GET("/v1/runs/{id}", { params: { path: { id: id ?? "" } } }));
      const hasChanged = (queries.getQueryData<Run>(queryKey) ?? run).status !== run.status;
      // The board first, so that a run never shows as over beside a board that isn't.
      if (run.backlog && hasChanged) await queries.invalidateQueries({ queryKey: ["backlogs", run.backlog] });
      return run;
    },
    refetchInterval: polling<Run>((run) =>
      isGoing(run) ? POLL_MS.going : UNSETTLED.includes(run.status) && POLL_MS.idle,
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

type Following<T> = {
  name: string[];
  /** What the run shows of this part. It is read again whenever this, or the run's status, changes. */
  signs?: unknown[];
  everyMs?: number | false;
  read(before: T | undefined): Promise<T>;
};

/** A part of a run. One read is in flight at a time, and the last begins after the last change. */
export function usePart<T>(run: Run, { name, signs, everyMs = false, read }: Following<T>): Part<T> {
  const queryKey = [...runKey(run.id), ...name];
  const mark = JSON.stringify([run.status, run.stoppedAt, signs]);
  const { data, error, isFetching, refetch } = useQuery({
    queryKey,
    queryFn: async () => ({ mark, value: await read(queries.getQueryData<{ value: T }>(queryKey)?.value) }),
    staleTime: Number.POSITIVE_INFINITY,
    refetchInterval: polling(() => everyMs),
  });
  const isBehind = data !== undefined && data.mark !== mark && !isFetching && !error;
  // It depends on `data` since a read may be behind as it lands.
  useEffect(() => {
    if (isBehind) refetch({ cancelRefetch: false });
  }, [isBehind, data, refetch]);
  return { data: data?.value, error, refetch };
}

/** Tool calls and verdicts don't show in the run, so a node at work is also looked at now and then. */
function following(run: Run, node: string): Pick<Following<unknown>, "signs" | "everyMs"> {
  const standing = run.nodes[node];
  return { signs: [standing], everyMs: standing?.status === "running" && POLL_MS.idle };
}

export function useRunNode(run: Run, node: string): Part<Schemas["Node"]> {
  return usePart(run, {
    name: ["nodes", node],
    ...following(run, node),
    read: () => unwrap(api.GET("/v1/runs/{id}/nodes/{node}", { params: { path: { id: run.id, node } } })),
  });
}

export function useSteps(run: Run, node: string): Part<Schemas["Step"][]> {
  const path = { id: run.id, node };
  return usePart(run, {
    name: ["nodes", node, "steps"],
    ...following(run, node),
    read: () =>
      allPages((cursor) =>
        unwrap(api.GET("/v1/runs/{id}/nodes/{node}/steps", { params: { path, query: { cursor } } })),
      ),
  });
}
