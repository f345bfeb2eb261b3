import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, type Run, type Schemas, unwrap } from "../api.ts";
import { Badge } from "../parts/badges.tsx";
import { Capped } from "../parts/capped.tsx";
import { Facts } from "../parts/facts.tsx";
import { Fold } from "../parts/folds.tsx";
import { counted } from "../parts/quantities.tsx";
import { Failure, Loaded } from "../parts/states.tsx";
import { Table } from "../parts/table.tsx";
import { Text } from "../parts/text.tsx";
import { runKey, usePart } from "./queries.ts";

type Slot = Schemas["Workspace"]["slots"][string];

export function Workspace({ run }: { run: Run }): ReactNode {
  const { data, error, refetch } = usePart(run, {
    name: ["workspace"],
    deps: [run.nodes],
    read: () => unwrap(api.GET("/v1/runs/{id}/workspace", { params: { path: { id: run.id } } })),
  });
  const slots = Object.entries(data?.slots ?? {});
  if (slots.length === 0 && !error) return null;
  return (
    <section className="card stack" aria-label="Workspace">
      <h2>Workspace</h2>
      {error && <Failure error={error} retry={() => refetch()} />}
      {slots.map(([key, slot]) => (
        <div key={key} className="stack tight">
          <h3>
            {key}{" "}
            <span className="run-caption">
              from {slot.dataset}, version {slot.datasetVersion}
            </span>
          </h3>
          <Lineage runId={run.id} slot={slot} />
        </div>
      ))}
    </section>
  );
}

function Lineage({ runId, slot: { head, versions } }: { runId: string; slot: Slot }): ReactNode {
  const names = new Map(versions.map(({ id, name }) => [id, name]));
  const headId = versions.findLast(({ name, current }) => current && name === head)?.id;
  return (
    <ol className="run-lineage">
      {versions.map(({ id, name, rows, columns, parent, node, current }) => (
        <li key={id}>
          <Fold
            summary={
              <>
                <code>{name}</code> {id === headId && <Badge tone="good">head</Badge>}
                {!current && <Badge>superseded</Badge>}{" "}
                <span className="muted">
                  {counted(rows, "row")}, {counted(columns, "column")}
                  {parent && ` · from ${names.get(parent)}`}
                  {node && ` by ${node}`}
                </span>
              </>
            }
          >
            <Manifest path={{ id: runId, version: id }} />
          </Fold>
        </li>
      ))}
    </ol>
  );
}

function Manifest({ path }: { path: { id: string; version: string } }): ReactNode {
  const query = useQuery({
    queryKey: [...runKey(path.id), "versions", path.version],
    queryFn: () => unwrap(api.GET("/v1/runs/{id}/workspace/versions/{version}", { params: { path } })),
    staleTime: Number.POSITIVE_INFINITY,
  });
  return (
    <Loaded query={query}>
      {({ name, target, halves, splitByAgent, sql, schema }) => (
        <>
          <Facts
            of={{
              Target: target,
              "Train rows": halves.train.toLocaleString(),
              "Test rows": halves.test?.toLocaleString(),
            }}
          />
          {splitByAgent && <p className="notice warn">An agent that could see the whole table made this split.</p>}
          {sql.length > 0 && <Text code>{sql.map((statement) => statement.trim()).join("\n\n")}</Text>}
          <Capped items={schema}>
            {(shown) => (
              <Table
                label={`Columns of ${name}`}
                rows={shown}
                keyOf={(column) => column.name}
                columns={{
                  Column: (column) => <code>{column.name}</code>,
                  Type: (column) => column.type,
                  Missing: (column) => column.missing.toLocaleString(),
                }}
              />
            )}
          </Capped>
        </>
      )}
    </Loaded>
  );
}
