import type { ReactNode } from "react";
import { Link } from "react-router";
import { isJudge } from "../../client/judges.ts";
import type { Run } from "../api.ts";

export function SourceLink({ run }: { run: Run }): ReactNode {
  const { protocol, revision, backlog, action } = run;
  if (isJudge(run)) return <JudgeSource run={run} />;
  if (!backlog && revision === 0) {
    return (
      <>
        {protocol} <span className="muted">not published</span>
      </>
    );
  }
  return (
    <>
      <Link to={backlog ? `/backlogs/${backlog}` : `/protocols/${protocol}`}>{protocol}</Link>{" "}
      <span className="muted">{backlog ? `backlog ${action}` : `revision ${revision}`}</span>
    </>
  );
}

/** A judge's protocol has no page. The first release didn't tag a judge's run with the run that it judged. */
function JudgeSource({ run: { tags } }: { run: Run }): ReactNode {
  const { experiment = "", judged } = tags;
  return (
    <>
      <Link to={`/experiments/${encodeURIComponent(experiment)}`}>{experiment}</Link>{" "}
      <span className="muted">judge{judged && " of "}</span>
      {judged && (
        <Link to={`/runs/${encodeURIComponent(judged)}`}>
          <code>{judged.slice(0, 12)}</code>
        </Link>
      )}
    </>
  );
}
