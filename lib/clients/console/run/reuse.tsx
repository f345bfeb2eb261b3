import type { ReactNode } from "react";
import { Link } from "react-router";
import { isMissing, type Run } from "../api.ts";
import { Badge } from "../parts/badges.tsx";
import { cost, counted } from "../parts/quantities.tsx";
import { useRun } from "./queries.ts";

type Reused = NonNullable<Run["reused"]>;

/** Such as `4 turns, which saved 5 model calls and $0.12`. */
export function savingText({ turns, usage: { modelCalls, costUsd } }: Reused): string {
  const dollars = costUsd === null ? " of unknown cost" : ` and ${cost(costUsd)}`;
  const saved = modelCalls > 0 ? `, which saved ${counted(modelCalls, "model call")}${dollars}` : "";
  return counted(turns, "turn") + saved;
}

type Work = { reused?: Reused; reusedFrom?: string };

/** Undefined if none of a node's work was taken over. */
export function reuseText({ reused, reusedFrom }: Work): string | undefined {
  return reusedFrom ? "reused" : reused?.turns ? "partly reused" : undefined;
}

export function ReusedBadge({ of }: { of: Work }): ReactNode {
  const text = reuseText(of);
  return text && <Badge>{text}</Badge>;
}

/** Links to the run only while it is here. */
function ReusedRun({ id, isExport }: { id: string; isExport: boolean }): ReactNode {
  const { data, error } = useRun(isExport ? undefined : id);
  if (data && !isMissing(error)) return <Link to={`/runs/${id}`}>{id}</Link>;
  return (
    <>
      {isExport && "an export of "}
      <code>{id}</code>
      {isMissing(error) && " (deleted)"}
    </>
  );
}

export function ReuseNotice({ run: { reuse, reused } }: { run: Run }): ReactNode {
  return (
    reuse && (
      <section className="notice plain" aria-label="Reuse">
        <p>
          {reuse.strict ? "A strict replay of " : "A rerun of "}
          <ReusedRun id={reuse.run} isExport={reuse.exported} />
          {reuse.from && (
            <>
              , afresh from <code>{reuse.from}</code>
            </>
          )}
          . Reused: {reused?.turns ? savingText(reused) : "no turn"}.
        </p>
      </section>
    )
  );
}

/** What one node, pass or item took over. */
export function ReuseNote({ run: { reuse }, of: { reused, reusedFrom } }: { run: Run; of: Work }): ReactNode {
  const source = reusedFrom ?? reuse?.run;
  return (
    reused &&
    source && (
      <p className="muted">
        Reused from <ReusedRun id={source} isExport={reuse?.exported ?? false} />: {savingText(reused)}.
      </p>
    )
  );
}
