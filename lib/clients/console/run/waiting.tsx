import type { ReactNode } from "react";
import { Link } from "react-router";
import { clip } from "../../../base/phrases.ts";
import { needsAnswer } from "../../client/requests.ts";
import type { Run } from "../api.ts";
import { useRequestsOf } from "../inbox/answering.ts";
import { counted } from "../parts/quantities.tsx";

const MOST_LISTED = 10;
const LONGEST_QUESTION = 160;

function OpenRequests({ run }: { run: Run }): ReactNode {
  const open = useRequestsOf(run).filter(({ state }) => state === "open");
  return (
    open.length > 0 && (
      <section className="notice warn stacked" aria-label="Waiting for a person">
        <strong>
          {counted(open.length, "request")} for a person
          {needsAnswer(run) && ". The run goes on by itself when answered."}
        </strong>
        <ul className="points">
          {open.slice(0, MOST_LISTED).map(({ id, turn, tool, question }) => (
            <li key={id}>
              <Link to={`/inbox?request=${id}`}>
                {turn}: {tool === null ? clip(question ?? "", LONGEST_QUESTION) : `approve ${tool}`}
              </Link>
            </li>
          ))}
        </ul>
        {open.length > 1 && <Link to={`/inbox?run=${open[0]?.runId}`}>Open them all in the inbox</Link>}
      </section>
    )
  );
}

/** Whom or what the run waits for: people, or its thread's earlier runs. */
export function Waiting({ run }: { run: Run }): ReactNode {
  if (run.thread?.queued)
    return <p className="notice plain">It is queued behind the earlier messages of its thread.</p>;
  return (needsAnswer(run) || Object.values(run.nodes).some(({ waiting }) => waiting)) && <OpenRequests run={run} />;
}
