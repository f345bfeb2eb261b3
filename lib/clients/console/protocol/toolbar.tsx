import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { queries } from "../api.ts";
import { Badge } from "../parts/badges.tsx";
import { Heading } from "../parts/heading.tsx";
import { Failure } from "../parts/states.tsx";
import type { Draft } from "./draft.ts";
import { isConflict, publishText, type Stored } from "./queries.ts";
import { SaveConflict } from "./save-conflict.tsx";

type Props = { stored: Stored; draft: Draft; hasProblems: boolean; onTest(): void; onRun(): void };

export function Toolbar({ stored, draft, hasProblems, onTest, onRun }: Props): ReactNode {
  const { name, live, from } = stored;
  const { source, isEdited, isOutdated, save } = draft;
  const publish = useMutation({
    mutationFn: ({ text, etag }: { text: string; etag?: string }) => publishText(name, text, true, etag),
    onSettled: () => queries.invalidateQueries({ queryKey: ["protocols", name] }),
  });
  const isBusy = save.isPending || publish.isPending;
  // Show an error only while the text that caused it is still in the editor.
  const latest = publish.submittedAt >= save.submittedAt ? { ...publish, variables: publish.variables?.text } : save;
  const failure = latest.variables === source && !isConflict(latest.error) && latest.error;
  // After a publish conflicts, the editor may already show the other author's text.
  const isRefused = isConflict(latest.error) && (isEdited ? latest.variables === source : latest !== save);
  const isPublished = publish.variables?.text === source && publish.data?.revision === live;

  function saveAndPublish(): void {
    if (isEdited) save.mutate(source, { onSuccess: (etag) => publish.mutate({ text: source, etag }) });
    else publish.mutate({ text: source, etag: stored.etag });
  }

  const about = (
    <span role="status" className="row">
      {live === null ? <Badge>nothing live</Badge> : <Badge tone="good">revision {live} is live</Badge>}
      {isEdited && <Badge tone="warn">unsaved changes</Badge>}
      {!isEdited && save.isSuccess && save.variables === source && (
        <span className="muted">{isPublished ? "Saved and published" : "Saved"}</span>
      )}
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
        <button type="button" disabled={!isEdited || isOutdated || isBusy} onClick={() => save.mutate(source)}>
          Save
        </button>
        <button type="button" disabled={hasProblems || isOutdated || isBusy} onClick={saveAndPublish}>
          Publish
        </button>
        <button type="button" onClick={onTest}>
          Test model
        </button>
        <button type="button" className="primary" disabled={hasProblems} onClick={onRun}>
          Run
        </button>
      </Heading>
      {failure && <Failure error={failure} />}
      {isOutdated && (
        <SaveConflict theirs={stored.text} onReplace={() => save.mutate(source)} onDiscard={draft.discard} />
      )}
      {isRefused && !isOutdated && (
        <p role="alert" className="notice warn">
          Someone else saved or published first, so{" "}
          {latest === save ? "your text was not saved" : "nothing was published"}. Check the text and the live revision,
          then try again.
        </p>
      )}
      {from !== undefined && (
        <p className="muted">There is no draft, so this began as revision {from}, with its defaults spelled out.</p>
      )}
    </>
  );
}
