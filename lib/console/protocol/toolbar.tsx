import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { queries } from "../api.ts";
import { Badge } from "../parts/badges.tsx";
import { Heading } from "../parts/heading.tsx";
import { Failure } from "../parts/states.tsx";
import type { Draft } from "./draft.ts";
import { publishText, type Stored } from "./queries.ts";

type Props = { stored: Stored; draft: Draft; hasProblems: boolean; onTest(): void; onRun(): void };

export function Toolbar({ stored, draft, hasProblems, onTest, onRun }: Props): ReactNode {
  const { name, live, from } = stored;
  const { source, isEdited, save } = draft;
  const publish = useMutation({
    mutationFn: (text: string) => publishText(name, text, true),
    onSuccess: () => queries.invalidateQueries({ queryKey: ["protocols", name] }),
  });
  const isBusy = save.isPending || publish.isPending;
  // What was said of one text is not shown beside another.
  const failed = [save, publish].find(({ error, variables }) => error && variables === source);
  const isPublished = publish.variables === source && publish.data?.revision === live;

  function saveAndPublish(): void {
    if (isEdited) save.mutate(source, { onSuccess: () => publish.mutate(source) });
    else publish.mutate(source);
  }

  const about = (
    <span role="status" className="row">
      {live === null ? <Badge>nothing live</Badge> : <Badge tone="good">revision {live} is live</Badge>}
      {isEdited && <Badge tone="warn">unsaved changes</Badge>}
      {!isEdited && save.isSuccess && <span className="muted">{isPublished ? "Saved and published" : "Saved"}</span>}
      {isPublished && !save.isSuccess && <span className="muted">Published</span>}
    </span>
  );
  return (
    <>
      <Heading title={name} about={about}>
        {isEdited && (
          <button type="button" onClick={draft.discard}>
            Discard
          </button>
        )}
        <button type="button" disabled={!isEdited || isBusy} onClick={() => save.mutate(source)}>
          Save
        </button>
        <button type="button" disabled={hasProblems || isBusy} onClick={saveAndPublish}>
          Publish
        </button>
        <button type="button" onClick={onTest}>
          Test model
        </button>
        <button type="button" className="primary" disabled={hasProblems} onClick={onRun}>
          Run
        </button>
      </Heading>
      {failed && <Failure error={failed.error} />}
      {draft.isOvertaken && (
        <p role="alert" className="notice warn">
          The draft has been changed elsewhere since you began. Save replaces that change, and Discard shows it.
        </p>
      )}
      {from !== undefined && (
        <p className="muted">There is no draft, so this began as revision {from}, with its defaults spelled out.</p>
      )}
    </>
  );
}
