import type { ReactNode } from "react";
import { Link, useParams } from "react-router";
import type { Run } from "../api.ts";
import { useAddress } from "../parts/address.ts";
import { Capped } from "../parts/capped.tsx";
import { Heading } from "../parts/heading.tsx";
import { counted } from "../parts/quantities.tsx";
import { Failure, Loaded } from "../parts/states.tsx";
import { Views } from "../parts/views.tsx";
import { RunLine } from "../run/line.tsx";
import { useRun } from "../run/queries.ts";
import { Board } from "./board.tsx";
import { Commits } from "./commits.tsx";
import { Ledger } from "./ledger.tsx";
import { type Backlog, useBacklog } from "./queries.ts";
import { StartControls } from "./start.tsx";
import { Story } from "./story.tsx";

const VIEWS = { board: "Board", commits: "Commits", ledger: "Ledger" };

function LatestRun({ run }: { run: Run }): ReactNode {
  const { left = [] } = run;
  return (
    <section className="stack snug" aria-label="Latest run">
      <RunLine run={run} title={`Latest ${run.action}`}>
        {run.status === "awaiting_operator" && <Link to={`/inbox?run=${run.id}`}>See what is owed</Link>}
      </RunLine>
      {run.error && <p className="notice warn">{run.error.message}</p>}
      {run.status === "paused" && <p className="muted">It holds the backlog until it is resumed or cancelled.</p>}
      {left.length > 0 && (
        <details>
          <summary>It left {counted(left.length, "story", "stories")}</summary>
          <Capped items={left} step={20}>
            {(shown) => (
              <ul className="points">
                {shown.map(({ key, reason }) => (
                  <li key={key}>
                    <code>{key}</code>: {reason}
                  </li>
                ))}
              </ul>
            )}
          </Capped>
        </details>
      )}
    </section>
  );
}

function Contents({ backlog }: { backlog: Backlog }): ReactNode {
  const address = useAddress();
  const view = Object.keys(VIEWS).find((known) => known === address.get("view")) ?? "board";
  const story = address.get("story");
  return (
    <>
      <Views label="Views of the backlog" name="view" views={VIEWS} current={view} />
      {view === "board" && <Board backlog={backlog} />}
      {view === "commits" && <Commits name={backlog.name} />}
      {view === "ledger" && <Ledger name={backlog.name} />}
      {story && <Story backlog={backlog} storyKey={story} onClose={() => address.change({ story: undefined })} />}
    </>
  );
}

export default function BacklogPage(): ReactNode {
  const { name = "" } = useParams();
  const backlog = useBacklog(name);
  const run = useRun(backlog.data?.lastRunId ?? undefined);
  return (
    <>
      <Heading title={name}>{backlog.data && <StartControls name={name} latest={run.data} />}</Heading>
      {run.error && <Failure error={run.error} retry={() => run.refetch()} />}
      {run.data && <LatestRun run={run.data} />}
      <Loaded query={backlog}>{(loaded) => <Contents backlog={loaded} />}</Loaded>
    </>
  );
}
