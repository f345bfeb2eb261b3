import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Run } from "../api.ts";

export function SourceLink({ run: { protocol, revision, backlog, action } }: { run: Run }): ReactNode {
  return (
    <>
      <Link to={backlog ? `/backlogs/${backlog}` : `/protocols/${protocol}`}>{protocol}</Link>{" "}
      <span className="muted">{backlog ? `backlog ${action}` : `revision ${revision}`}</span>
    </>
  );
}
