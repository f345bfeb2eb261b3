import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, queries, unwrap } from "../api.ts";
import { Badge } from "../parts/badges.tsx";
import { Paged } from "../parts/paged.tsx";
import { When } from "../parts/quantities.tsx";
import { Empty, Failure } from "../parts/states.tsx";
import { Table } from "../parts/table.tsx";
import { mayDiscard } from "../parts/unsaved.ts";
import { named, revisionText } from "./queries.ts";

const PAGE_SIZE = 10;

type Props = { name: string; live: number | null; onCopy(text: string): void };

export function Revisions({ name, live, onCopy }: Props): ReactNode {
  const roll = useMutation({
    mutationFn: (revision: number) =>
      unwrap(api.PUT("/v1/protocols/{name}/live", { ...named(name), body: { revision } })),
    onSuccess: () => queries.invalidateQueries({ queryKey: ["protocols", name] }),
  });
  const copy = useMutation({
    mutationFn: (revision: number) => revisionText(name, revision),
    onSuccess: (text) => mayDiscard([name]) && onCopy(text),
  });
  const verb = (revision: number): string => (live !== null && revision < live ? "Roll back" : "Make live");
  return (
    <section className="stack tight">
      <h2>Revisions</h2>
      {roll.error && <Failure error={roll.error} />}
      {copy.error && <Failure error={copy.error} />}
      <Paged
        queryKey={["protocols", name, "revisions"]}
        read={(cursor) =>
          unwrap(
            api.GET("/v1/protocols/{name}/revisions", {
              params: { path: { name }, query: { cursor, limit: PAGE_SIZE } },
            }),
          )
        }
        empty={<Empty title="No revisions yet">Publishing or running the text makes one.</Empty>}
      >
        {(revisions) => (
          <Table
            label="Revisions"
            rows={revisions}
            keyOf={({ revision }) => String(revision)}
            columns={{
              Revision: ({ revision }) => (
                <>
                  {revision} {revision === live && <Badge tone="good">live</Badge>}
                </>
              ),
              Actions: ({ revision }) => (
                <span className="row">
                  <button type="button" className="slim" onClick={() => copy.mutate(revision)}>
                    Copy to the editor
                  </button>
                  {revision !== live && (
                    <button type="button" className="slim" onClick={() => roll.mutate(revision)}>
                      {verb(revision)}
                    </button>
                  )}
                </span>
              ),
              Made: ({ createdAt }) => <When at={createdAt} />,
              By: ({ createdBy }) => createdBy.name,
            }}
          />
        )}
      </Paged>
    </section>
  );
}
