import type { ReactNode } from "react";
import { Link } from "react-router";
import { bundleTitle, failuresWithin } from "../../client/failures.ts";
import { needsAnswer } from "../../client/requests.ts";
import type { Run } from "../api.ts";
import { storyPath } from "../backlog/links.tsx";
import { Capped } from "../parts/capped.tsx";
import { Text } from "../parts/text.tsx";

/** Links a story or a bundle to its journal, and any other node to its output. */
function NodeLink({ run, node }: { run: Run; node: string }): ReactNode {
  const isStory = run.backlog !== undefined && !(run.action === "triage" && node === "triage");
  const to = isStory ? storyPath(run.protocol, node) : `/runs/${run.id}?node=${encodeURIComponent(node)}`;
  return <Link to={to}>{bundleTitle(run, node) ?? node}</Link>;
}

/** Why the run failed or stopped, and where. */
export function Cause({ run }: { run: Run }): ReactNode {
  const { error, status } = run;
  if (!error || needsAnswer(run)) return null;
  return (
    <div className={`notice run-cause ${status === "failed" ? "bad" : "warn"}`}>
      {error.node && <NodeLink run={run} node={error.node} />}
      <Text>{error.message}</Text>
      <code>{error.code}</code>
    </div>
  );
}

/** The nodes that failed besides any that stopped the run. A backlog's run lists its stories instead. */
export function FailedNodes({ run }: { run: Run }): ReactNode {
  const failed = run.backlog ? [] : (run.failedNodes ?? []).filter((node) => node !== run.error?.node);
  if (failed.length === 0) return null;
  return (
    <section className="notice bad run-cause" aria-label="Failed nodes">
      <span>
        {run.status === "completed"
          ? `It completed, but ${failuresWithin(run).join(" and ")}:`
          : "Failed along the way:"}
      </span>
      <Capped items={failed} step={10}>
        {(shown) => shown.map((node) => <NodeLink key={node} run={run} node={node} />)}
      </Capped>
    </section>
  );
}
