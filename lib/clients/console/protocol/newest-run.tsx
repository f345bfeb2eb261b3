import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api, isMissing, POLL_MS, polling, type Run, unwrap } from "../api.ts";
import { Failure } from "../parts/states.tsx";
import { Cause, FailedNodes } from "../run/failures.tsx";
import { useFollowedRun } from "../run/following.ts";
import { RunLine } from "../run/line.tsx";

type NewestRun = { run: Run | undefined; isLoading: boolean; error: Error | null; show(started: Run): void };

export function useNewestRun(name: string): NewestRun {
  const list = useQuery({
    queryKey: ["runs", { newestOf: name }],
    queryFn: () => unwrap(api.GET("/v1/runs", { params: { query: { protocol: name, limit: 1 } } })),
    refetchInterval: polling(() => POLL_MS.idle),
  });
  const listed = list.data?.items[0];
  // The list can lag behind a run that was started here.
  const [started, show] = useState<Run>();
  if (started && listed && listed.createdAt >= started.createdAt) show(undefined);
  const newest = started ?? listed;
  const { data, error } = useFollowedRun(newest?.id).query;
  const isDeleted = isMissing(error);
  if (started && isDeleted) show(undefined);
  // The list's next read gives the run before a deleted one.
  if (isDeleted) return { run: undefined, isLoading: true, error: list.error, show };
  return { run: data ?? newest, isLoading: list.isPending, error: list.error ?? error, show };
}

export function RunStrip({ run, isLoading, error }: Omit<NewestRun, "show">): ReactNode {
  return (
    <section className="card run-strip stack tight" aria-label="Newest run">
      {error && <Failure error={error} />}
      {!run && !error && <p className="muted">{isLoading ? "Loading…" : "This protocol has not been run yet."}</p>}
      {run && <RunLine run={run} title="Newest run" />}
      {run && <Cause run={run} />}
      {run && <FailedNodes run={run} />}
    </section>
  );
}
