import { type ReactNode, useState } from "react";
import { Link } from "react-router";
import { api, unwrap } from "../api.ts";
import { Action } from "../parts/action.tsx";
import { Badge } from "../parts/badges.tsx";
import { Heading } from "../parts/heading.tsx";
import { useKeptForms } from "../parts/kept.ts";
import { Paged } from "../parts/paged.tsx";
import { When } from "../parts/quantities.tsx";
import { Empty } from "../parts/states.tsx";
import { Table } from "../parts/table.tsx";
import { draftForm } from "./draft.ts";
import { NewProtocol } from "./new-protocol.tsx";

export default function ProtocolListPage(): ReactNode {
  const [isCreating, setCreating] = useState(false);
  const kept = useKeptForms();
  return (
    <>
      <Heading title="Protocols">
        <Action needs={["write"]} className="primary" onClick={() => setCreating(true)}>
          New protocol
        </Action>
      </Heading>
      {isCreating && <NewProtocol onClose={() => setCreating(false)} />}
      <Paged
        queryKey={["protocols"]}
        read={(cursor) => unwrap(api.GET("/v1/protocols", { params: { query: { cursor } } }))}
        empty={
          <Empty title="No protocols yet">
            A protocol describes a team of agents. Start one here, or use <code>consort publish FILE</code>.
          </Empty>
        }
      >
        {(protocols) => (
          <Table
            label="Protocols"
            rows={protocols}
            keyOf={({ name }) => name}
            columns={{
              Name: ({ name }) => (
                <>
                  <Link to={`/protocols/${name}`}>{name}</Link>{" "}
                  {kept.has(draftForm(name)) && <Badge tone="warn">unsaved changes</Badge>}
                </>
              ),
              Live: ({ live }) => (live === null ? <Badge>none</Badge> : <Badge tone="good">revision {live}</Badge>),
              Changed: ({ updatedAt }) => <When at={updatedAt} />,
              By: ({ updatedBy }) => updatedBy.name,
            }}
          />
        )}
      </Paged>
    </>
  );
}
