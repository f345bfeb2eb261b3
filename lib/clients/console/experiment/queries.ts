import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { api, isActive, POLL_MS, polling, queries, type Schemas, unwrap } from "../api.ts";

export type Design = Schemas["Design"];
export type Sweep = Schemas["Sweep"];

/** Reading a design reads all its results, so polling slows as they grow: every 30 s at 5,000. */
const WAIT_MS_PER_RESULT = 5;

export function resultCount({ cells }: Design): number {
  return cells.reduce((sum, { finished }) => sum + finished, 0);
}

export function staleCount({ stale }: Design): number {
  return stale.reduce((sum, { results }) => sum + results, 0);
}

/** Changes when the results do. Queries derived from the results have it in their key, and don't poll. */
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
      // Refresh the cells first, so that a finished sweep is never shown beside unfinished cells.
      if (before && before.status !== sweep.status) await refreshDesign(sweep.experiment);
      return sweep;
    },
    refetchInterval: polling<Sweep>((sweep) =>
      isActive(sweep) ? POLL_MS.active : sweep.status === "paused" && POLL_MS.idle,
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
