import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { api, isActive, POLL_MS, polling, queries, type Run, type Schemas, unwrap } from "../api.ts";
import { runKey } from "../run/queries.ts";

export type Backlog = Schemas["Backlog"];

/** A backlog comes with every story's spec, so a larger one is read less often. */
const MOST_STORIES_FOLLOWED = 100;

export function useBacklog(name: string): UseQueryResult<Backlog> {
  return useQuery({
    queryKey: ["backlogs", name],
    queryFn: () => unwrap(api.GET("/v1/backlogs/{name}", { params: { path: { name } } })),
    refetchInterval: polling<Backlog>(({ board, lastRunId }) => {
      const isSmall = Object.keys(board).length <= MOST_STORIES_FOLLOWED;
      const run = queries.getQueryData<Run>(runKey(lastRunId ?? undefined));
      return isSmall && run && isActive(run) ? POLL_MS.active : POLL_MS.idle;
    }),
  });
}
