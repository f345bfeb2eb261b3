import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Run } from "../api.ts";
import { Scripted, Status } from "../parts/badges.tsx";
import { cost, When } from "../parts/quantities.tsx";
import { RunControls } from "./controls.tsx";

export function RunLine({ run, title, children }: { run: Run; title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="heading">
      <div className="row">
        <Link to={`/runs/${run.id}`}>{title}</Link>
        <span role="status">
          <Status of={run.status} />
        </span>
        <Scripted when={run.scripted} />
        <span className="muted">
          {!run.backlog && `revision ${run.revision} · `}
          <When at={run.createdAt} /> · by {run.createdBy.name} · cost {cost(run.usage.costUsd)}
        </span>
        {children}
      </div>
      <div className="row">
        <RunControls key={run.id} run={run} />
      </div>
    </div>
  );
}
