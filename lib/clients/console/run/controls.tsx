import { type ReactNode, type SyntheticEvent, useEffect, useState } from "react";
import { noteNotPassedOn, tooLateToCancel } from "../../client/overtaken.ts";
import { needsAnswer } from "../../client/requests.ts";
import { api, isActive, queries, type Run, unwrap } from "../api.ts";
import { useLack } from "../me.ts";
import { Action } from "../parts/action.tsx";
import { sendOnce } from "../parts/idempotency.ts";
import { forget, formId, keep, useKept } from "../parts/kept.ts";
import { useAsk } from "../parts/question.tsx";
import { Failure } from "../parts/states.tsx";
import { Unsent } from "../parts/unsent.tsx";
import { useWrite } from "../parts/write.ts";
import { runKey } from "./queries.ts";

const MAX_NOTE = 4000;

function show(run: Run): void {
  queries.setQueryData(runKey(run.id), run);
  for (const resource of ["runs", "backlogs"]) void queries.invalidateQueries({ queryKey: [resource] });
}

async function cancel(id: string): Promise<void> {
  const run = await unwrap(api.POST("/v1/runs/{id}/cancel", { params: { path: { id } } }));
  show(run);
  if (run.status !== "cancelled") throw new Error(tooLateToCancel("run", run.status));
}

function Controls({ run }: { run: Run }): ReactNode {
  const { id, status, stoppedAt } = run;
  const resumable = run.resumable && !needsAnswer(run);
  const ask = useAsk();
  const lack = useLack("run");
  const form = formId(`/runs/${id}`, "note");
  const { note = "" } = useKept(form);
  const resume = useWrite({
    send: (body: { note?: string }) =>
      sendOnce(form, [stoppedAt, body], (header) =>
        unwrap(api.POST("/v1/runs/{id}/resume", { params: { path: { id }, header }, body })),
      ),
    onSuccess(resumed, sent): void {
      if (!noteNotPassedOn(resumed, sent.note)) forget(form);
      show(resumed);
    },
    onError: () => queries.invalidateQueries({ queryKey: runKey(id), exact: true }),
    about: [status, stoppedAt],
  });
  // The reply to the resume that passed it on may have been lost.
  const isPassedOn = !resumable && note !== "" && run.resumeNote === note.trim();
  useEffect(() => {
    if (isPassedOn) forget(form);
  }, [isPassedOn, form]);
  const unsent = !resume.isPending && (!resumable || resume.isSuccess) && noteNotPassedOn(run, note);

  // Once shown, Resume stays for as long as Cancel does, so that neither moves into the other's place.
  const [wasResumable, setWasResumable] = useState(resumable);
  if (resumable && !wasResumable) setWasResumable(true);
  const mayCancel = isActive(run) || status === "paused";

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    void resume.send({ note: note.trim() || undefined });
  }

  function askToCancel(): void {
    const body = <p>A cancelled run can't be resumed. What it has spent stays spent.</p>;
    ask({ title: "Cancel this run?", body, action: "Cancel the run", act: () => cancel(id) });
  }

  return (
    <>
      {(resumable || (mayCancel && wasResumable)) && (
        <form className="row" onSubmit={submit}>
          <input
            aria-label="Note for the agent"
            placeholder="Note (optional)"
            maxLength={MAX_NOTE}
            readOnly={!resumable || lack !== undefined}
            value={note}
            onChange={({ target }) => keep(form, { note: target.value || undefined })}
          />
          <Action
            type="submit"
            className="primary"
            needs={["run"]}
            unless={!resumable && (needsAnswer(run) ? "The run goes on when it is answered." : "The run is under way.")}
            isBusy={resume.isPending}
          >
            Resume
          </Action>
        </form>
      )}
      {(resumable || mayCancel) && (
        <Action needs={["run"]} unless={!mayCancel && "The run has already stopped."} onClick={askToCancel}>
          Cancel run
        </Action>
      )}
      {resume.error && <Failure error={resume.error} />}
      {unsent && <Unsent reason={unsent} text={note} onDismiss={() => forget(form)} />}
    </>
  );
}

/** A child run is cancelled and resumed with its parent. */
export function RunControls({ run }: { run: Run }): ReactNode {
  return !run.parent && <Controls key={run.id} run={run} />;
}
