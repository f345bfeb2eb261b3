import { type ReactNode, useState } from "react";
import { api, queries, type Schemas, unwrap } from "../api.ts";
import { Action } from "../parts/action.tsx";
import { Badge } from "../parts/badges.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { Paged } from "../parts/paged.tsx";
import { When } from "../parts/quantities.tsx";
import { useAsk } from "../parts/question.tsx";
import { Empty } from "../parts/states.tsx";
import { Table } from "../parts/table.tsx";
import { Changes } from "./changes.tsx";
import type { Draft } from "./draft.ts";
import { revisionText, type Stored } from "./queries.ts";

const PAGE_SIZE = 10;

type Props = { stored: Stored; draft: Draft };

function Comparison({
  stored: { name, live },
  revision,
  onClose,
}: {
  stored: Stored;
  revision: number;
  onClose(): void;
}): ReactNode {
  const [typed, setTyped] = useState(String(live === null || live === revision ? Math.max(revision - 1, 1) : live));
  const from = Number(typed);
  return (
    <Dialog title={`What revision ${revision} changes`} onClose={onClose}>
      <label className="row">
        Compared with revision
        <input type="number" min={1} value={typed} onChange={({ target }) => setTyped(target.value)} />
        {from === live && <Badge tone="good">live</Badge>}
      </label>
      {Number.isInteger(from) && from > 0 && <Changes name={name} from={from} to={revision} />}
      <button type="button" className="more" onClick={onClose}>
        Close
      </button>
    </Dialog>
  );
}

function Actions({ stored, draft, of: { revision, trial } }: Props & { of: Schemas["Revision"] }): ReactNode {
  const { name, live, etag } = stored;
  const ask = useAsk();
  const [isComparing, setComparing] = useState(false);
  const verb = live !== null && revision < live && !trial ? "Roll back" : "Make live";

  function askToCopy(): void {
    ask({
      title: `Copy revision ${revision} to the editor?`,
      body: <p>{draft.isEdited ? "Your unsaved changes are discarded." : "The saved draft stays until you save."}</p>,
      action: "Copy it",
      act: async () => draft.change(await revisionText(name, revision)),
    });
  }

  function askToMakeLive(): void {
    const request = { params: { path: { name }, header: { "If-Match": etag } }, body: { revision } };
    ask({
      title: `Make revision ${revision} live?`,
      body: (
        <>
          <p>New runs will use it.{trial && " It is a trial, and has never been live."}</p>
          {live !== null && <Changes name={name} from={live} to={revision} />}
        </>
      ),
      action: "Make it live",
      act: () =>
        unwrap(api.PUT("/v1/protocols/{name}/live", request)).finally(() =>
          queries.invalidateQueries({ queryKey: ["protocols", name] }),
        ),
    });
  }

  return (
    <div className="row">
      <Action className="slim" onClick={() => setComparing(true)}>
        Compare
      </Action>
      <Action className="slim" onClick={askToCopy}>
        Copy to the editor
      </Action>
      {revision !== live && (
        <Action needs={["write"]} className="slim" onClick={askToMakeLive}>
          {verb}
        </Action>
      )}
      {isComparing && <Comparison stored={stored} revision={revision} onClose={() => setComparing(false)} />}
    </div>
  );
}

export function Revisions(props: Props): ReactNode {
  const { name, live } = props.stored;
  return (
    <section className="stack tight">
      <h2>Revisions</h2>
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
              Revision: ({ revision, trial }) => (
                <>
                  {revision} {revision === live ? <Badge tone="good">live</Badge> : trial && <Badge>trial</Badge>}
                </>
              ),
              Actions: (revision) => <Actions {...props} of={revision} />,
              Made: ({ createdAt }) => <When at={createdAt} />,
              By: ({ createdBy }) => createdBy.name,
            }}
          />
        )}
      </Paged>
    </section>
  );
}
