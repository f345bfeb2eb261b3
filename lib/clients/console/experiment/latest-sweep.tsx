import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, isActive, queries, unwrap } from "../api.ts";
import { Badge, Status } from "../parts/badges.tsx";
import { cost, counted, When } from "../parts/quantities.tsx";
import { Failure } from "../parts/states.tsx";
import type { Sweep } from "./queries.ts";

export function LatestSweep({ sweep }: { sweep: Sweep }): ReactNode {
  const { id, status, total, finished, failed, unfinished, running, costUsd, capUsd, error } = sweep;
  const control = useMutation({
    mutationFn: (action: "cancel" | "resume") =>
      unwrap(api.POST(`/v1/sweeps/{id}/${action}`, { params: { path: { id } } })),
    onSettled: () => queries.invalidateQueries({ queryKey: ["sweeps", id] }),
  });
  return (
    <section className="card stack snug" aria-label="Latest sweep">
      <div className="row">
        <h2>Latest sweep</h2>
        <span role="status">
          <Status of={status} />
        </span>
      </div>
      <progress aria-label="Runs finished" value={finished} max={total} />
      <p className="row">
        {`${finished.toLocaleString()} of ${counted(total, "run")} finished`}
        {isActive(sweep) && `, ${running} in flight`}
        {failed > 0 && <Badge tone="bad">{failed.toLocaleString()} failed</Badge>}
        {unfinished > 0 && <Badge tone="warn">{unfinished.toLocaleString()} cut short</Badge>}
      </p>
      <p className="muted">
        Cost: {cost(costUsd)}
        {capUsd !== null && `, capped at ${cost(capUsd)}`}. Started by {sweep.createdBy.name},{" "}
        <When at={sweep.createdAt} />.
      </p>
      {error && <p className="notice warn">{error.message}</p>}
      {control.error && <Failure error={control.error} />}
      {(isActive(sweep) || status === "paused") && (
        <div className="row">
          {status === "paused" && (
            <button
              type="button"
              className="primary"
              disabled={control.isPending}
              onClick={() => control.mutate("resume")}
            >
              Resume sweep
            </button>
          )}
          <button type="button" disabled={control.isPending} onClick={() => control.mutate("cancel")}>
            Cancel sweep
          </button>
        </div>
      )}
    </section>
  );
}
