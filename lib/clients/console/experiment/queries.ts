import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { api, isGoing, POLL_MS, polling, queries, type Schemas, unwrap } from "../api.ts";

export type Design = Schemas["Design"];
export type Sweep = Schemas["Sweep"];

/** The server reads every result for a design, so one with 5,000 of them is asked for every 30 s. */
const WAIT_MS_PER_RESULT = 5;

export function resultCount({ cells }: Design): number {
  return cells.reduce((sum, { finished }) => sum + finished, 0);
}

export function staleCount({ stale }: Design): number {
  return stale.reduce((sum, { results }) => sum + results, 0);
}

/** Changes when the results do. What is computed from them is read again then, and never polled. */
export function versionOf(design: Design, sweep: Sweep | undefined): string {
  return [design.updatedAt, design.pending, resultCount(design), sweep?.stoppedAt].join();
}

export function useDesign(name: string): UseQueryResult<Design> {
  return useQuery({
    queryKey: ["experiments", name, "design"],
    queryFn: () => unwrap(api.GET("/v1/experiments/{name}", { params: { path: { name } } })),
    refetchInterval: polling<Design>(
      (design) => POLL_MS.idle + (resultCount(design) + staleCount(design)) * WAIT_MS_PER_RESULT,
    ),
    refetchOnWindowFocus: false,
  });
}

export function refreshDesign(name: string): Promise<void> {
  return queries.invalidateQueries({ queryKey: ["experiments", name, "design"] });
}

export function useSweep(id: string | undefined): UseQueryResult<Sweep> {
  const queryKey = ["sweeps", id];
  return useQuery({
    queryKey,
    enabled: id !== undefined,
    async queryFn(): Promise<Sweep> {
      const sweep = await unwrap(api.GET("/v1/sweeps/{id}", { params: { path: { id: id ?? "" } } }));
      const before = queries.getQueryData<Sweep>(queryKey);
      // The cells first, so that a sweep never shows as over beside a grid that isn't.
      if (before && before.status !== sweep.status) await refreshDesign(sweep.experiment);
      return sweep;
    },
    refetchInterval: polling<Sweep>((sweep) =>
      isGoing(sweep) ? POLL_MS.going : sweep.status === "paused" && POLL_MS.idle,
    ),
  });
}

export function useAnalysis(name: string, metric: string, version: string): UseQueryResult<Schemas["Analysis"]> {
  return useQuery({
    queryKey: ["experiments", name, "analysis", metric, version],
    queryFn: () =>
      unwrap(api.GET("/v1/experiments/{name}/analysis", { params: { path: { name }, query: { metric } } })),
    staleTime: Number.POSITIVE_INFINITY,
    placeholderData: keepPreviousData,
  });
}
