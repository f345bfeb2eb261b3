import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { allPages, api, isActive, POLL_MS, type Run, type Schemas, unwrap } from "../api.ts";
import { Status } from "../parts/badges.tsx";
import { Capped } from "../parts/capped.tsx";
import { Diff } from "../parts/diff.tsx";
import { Titled } from "../parts/facts.tsx";
import { Fold } from "../parts/folds.tsx";
import { Failure, Loaded } from "../parts/states.tsx";
import { Quoted } from "../parts/text.tsx";
import { runKey, usePart } from "./queries.ts";

type JobListing = Schemas["JobListing"];

export function Jobs({ run }: { run: Run }): ReactNode {
  const path = { id: run.id };
  const {
    data: jobs = [],
    error,
    refetch,
  } = usePart<JobListing[]>(run, {
    name: ["jobs"],
    everyMs: isActive(run) && POLL_MS.idle,
    read: () => allPages((cursor) => unwrap(api.GET("/v1/runs/{id}/jobs", { params: { path, query: { cursor } } }))),
  });
  if (jobs.length === 0 && !error) return null;
  return (
    <section className="card stack tight" aria-label="Runner jobs">
      <h2>Runner jobs</h2>
      {error && <Failure error={error} retry={() => refetch()} />}
      <Capped items={jobs}>
        {(shown) =>
          shown.map((job) => (
            <Fold key={job.id} summary={<Headline job={job} />}>
              <JobOutput runId={run.id} job={job} />
            </Fold>
          ))
        }
      </Capped>
    </section>
  );
}

function Headline({ job: { node, type, state, runner, pool } }: { job: JobListing }): ReactNode {
  return (
    <>
      <code>{node}</code> {type} <Status of={state} />{" "}
      <span className="muted">{runner === null ? `for the pool ${pool}` : `by the runner ${runner}`}</span>
    </>
  );
}

function JobOutput({ runId, job: { id, state } }: { runId: string; job: JobListing }): ReactNode {
  const query = useQuery({
    queryKey: [...runKey(runId), "jobs", id, state],
    queryFn: () => unwrap(api.GET("/v1/runs/{id}/jobs/{job}", { params: { path: { id: runId, job: id } } })),
    staleTime: Number.POSITIVE_INFINITY,
  });
  return (
    <Loaded query={query}>
      {({ log, diff }) => (
        <>
          <Quoted title="Log" text={log} />
          {diff && (
            <Titled title="Diff">
              <Diff patch={diff} />
            </Titled>
          )}
          {!log && !diff && <p className="muted">No log or diff has been reported.</p>}
        </>
      )}
    </Loaded>
  );
}
