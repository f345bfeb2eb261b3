import type { ReactNode } from "react";
import { isActive } from "../api.ts";
import { Badge, Status } from "../parts/badges.tsx";
import { cost, counted, When } from "../parts/quantities.tsx";
import type { Sweep } from "./queries.ts";
import { SweepControls } from "./sweep-controls.tsx";

export function LatestSweep({ sweep }: { sweep: Sweep }): ReactNode {
  const { status, total, finished, failed, unfinished, running, costUsd, capUsd, error } = sweep;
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
      <SweepControls sweep={sweep} />
    </section>
  );
}
