import type { ReactNode } from "react";
import { Link } from "react-router";
import { backlogWaiting } from "../../client/failures.ts";
import { api, unwrap } from "../api.ts";
import { Badge, RunStatus, Scripted } from "../parts/badges.tsx";
import { Heading } from "../parts/heading.tsx";
import { Paged } from "../parts/paged.tsx";
import { When } from "../parts/quantities.tsx";
import { Empty } from "../parts/states.tsx";
import { Table } from "../parts/table.tsx";
import { useRun } from "../run/queries.ts";

/** Each row reads its own run. */
const PAGE_SIZE = 25;

function LatestRun({ id }: { id: string }): ReactNode {
  const { data: run, error } = useRun(id);
  if (!run) return <span className="muted">{error ? "unknown" : "…"}</span>;
  return (
    <span className="row">
      <Link to={`/runs/${id}`}>{run.action}</Link>
      <RunStatus run={run} />
      <Scripted when={run.scripted} />
    </span>
  );
}

function Waiting({ of }: { of: string[] }): ReactNode {
  return (
    <span className="row muted">
      {of.length === 0 && "nothing"}
      {of.map((what) => (
        <Badge key={what} tone="warn">
          {what}
        </Badge>
      ))}
    </span>
  );
}

export default function BacklogListPage(): ReactNode {
  return (
    <>
      <Heading title="Backlogs" />
      <Paged
        queryKey={["backlogs"]}
        read={(cursor) => unwrap(api.GET("/v1/backlogs", { params: { query: { cursor, limit: PAGE_SIZE } } }))}
        empty={
          <Empty title="No backlogs yet">
            A backlog is a list of stories for agents to build. Make one with <code>consort backlog run FILE</code>.
          </Empty>
        }
      >
        {(backlogs) => (
          <Table
            label="Backlogs"
            rows={backlogs}
            keyOf={({ name }) => name}
            columns={{
              Name: ({ name }) => (
                <Link className="unbroken" to={`/backlogs/${name}`}>
                  {name}
                </Link>
              ),
              "Latest run": ({ lastRunId }) =>
                lastRunId ? <LatestRun id={lastRunId} /> : <span className="muted">none</span>,
              Waiting: (backlog) => <Waiting of={backlogWaiting(backlog)} />,
              Changed: ({ updatedAt }) => <When at={updatedAt} />,
            }}
          />
        )}
      </Paged>
    </>
  );
}
