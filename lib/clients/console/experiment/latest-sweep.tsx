import type { ReactNode } from "react";
import { Link } from "react-router";
import { savingsSentences } from "../../../experiment/report/savings.ts";
import { isActive } from "../api.ts";
import { SweepStatus } from "../parts/badges.tsx";
import { cost, counted, Elapsed, When } from "../parts/quantities.tsx";
import type { Sweep } from "./queries.ts";
import { SweepControls } from "./sweep-controls.tsx";

export function LatestSweep({ sweep }: { sweep: Sweep }): ReactNode {
  const { id, total, finished, failed, running, costUsd, capUsd, error } = sweep;
  const savings = savingsSentences(sweep);
  return (
    <section className="card stack snug" aria-label="Latest sweep">
      <div className="row">
        <h2>Latest sweep</h2>
        <span role="status">
          <SweepStatus sweep={sweep} />
        </span>
      </div>
      <progress aria-label="Runs finished" value={finished} max={total} />
      <p className="row">
        {`${finished.toLocaleString()} of ${counted(total, "run")} finished`}
        {isActive(sweep) && `, ${running} in flight`}
        {total > 0 && <Link to={`/runs?tag=sweep:${id}`}>Its runs</Link>}
        {failed > 0 && <Link to={`/runs?tag=sweep:${id}&status=failed&judges=true`}>Those that failed</Link>}
      </p>
      <p className="muted">
        Cost: {cost(costUsd)}
        {capUsd !== null && `, capped at ${cost(capUsd)}`}. Started by {sweep.createdBy.name},{" "}
        <When at={sweep.createdAt} />. {sweep.stoppedAt ? "Took" : "Elapsed"}: <Elapsed of={sweep} />.
      </p>
      {savings.length > 0 && <p className="notice good">{savings.join(" ")}</p>}
      {error && <p className="notice warn">{error.message}</p>}
      <SweepControls sweep={sweep} />
    </section>
  );
}
