import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api, isActive, queries, type Run, unwrap } from "../api.ts";
import { Failure } from "../parts/states.tsx";
import { runKey } from "./queries.ts";

const MAX_NOTE = 4000;

export function RunControls({ run }: { run: Run }): ReactNode {
  const [note, setNote] = useState("");
  const params = { path: { id: run.id } };
  const { mutate, isPending, error } = useMutation({
    mutationFn: (action: "cancel" | "resume") =>
      action === "cancel"
        ? unwrap(api.POST("/v1/runs/{id}/cancel", { params }))
        : unwrap(api.POST("/v1/runs/{id}/resume", { params, body: { note: note.trim() || undefined } })),
    onSuccess(changed: Run): void {
      setNote("");
      queries.setQueryData(runKey(run.id), changed);
      for (const resource of ["runs", "backlogs"]) void queries.invalidateQueries({ queryKey: [resource] });
    },
  });
  const isPaused = run.status === "paused";
  return (
    <>
      {run.resumable && (
        <form
          className="row"
          onSubmit={(event) => {
            event.preventDefault();
            mutate("resume");
          }}
        >
          <input
            aria-label="Note for the agent"
            placeholder="Note (optional)"
            maxLength={MAX_NOTE}
            value={note}
            onChange={(event) => setNote(event.target.value)}
          />
          <button type="submit" className="primary" disabled={isPending}>
            Resume
          </button>
        </form>
      )}
      {(isPaused || isActive(run)) && (
        <button type="button" disabled={isPending} onClick={() => mutate("cancel")}>
          Cancel run
        </button>
      )}
      {error && <Failure error={error} />}
    </>
  );
}
