import type { ReactNode } from "react";
import { Link } from "react-router";
import { api, unwrap } from "../api.ts";
import { Scripted, Status } from "../parts/badges.tsx";
import { Heading } from "../parts/heading.tsx";
import { Paged } from "../parts/paged.tsx";
import { When } from "../parts/quantities.tsx";
import { Empty } from "../parts/states.tsx";
import { Table } from "../parts/table.tsx";
import { useRun } from "../run/queries.ts";

/** Each row reads its own run. */
const PAGE_SIZE = 25;

function RunStatus({ id }: { id: string }): ReactNode {
  const { data: run, error } = useRun(id);
  if (!run) return <span className="muted">{error ? "unknown" : "…"}</span>;
  return (
    <span className="row">
      <Link to={`/runs/${id}`}>{run.action}</Link>
      <Status of={run.status} />
      <Scripted when={run.scripted} />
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
                lastRunId ? <RunStatus id={lastRunId} /> : <span className="muted">none</span>,
              Changed: ({ updatedAt }) => <When at={updatedAt} />,
            }}
          />
        )}
      </Paged>
    </>
  );
}
