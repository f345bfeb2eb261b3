import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, isActive, queries, unwrap } from "../api.ts";
import { Failure } from "../parts/states.tsx";
import type { Sweep } from "./queries.ts";

export function SweepControls({ sweep }: { sweep: Sweep }): ReactNode {
  const { id, status } = sweep;
  const control = useMutation({
    mutationFn: (action: "cancel" | "resume") =>
      unwrap(api.POST(`/v1/sweeps/{id}/${action}`, { params: { path: { id } } })),
    onSettled: () => queries.invalidateQueries({ queryKey: ["sweeps", id] }),
  });
  return (
    <>
      {control.error && <Failure error={control.error} />}
      {(isActive(sweep) || status === "paused") && (
        <div className="row">
          {status === "paused" && (
            <button
              type="button"
              className="primary"
              disabled={control.isPending}
              onClick={() => control.mutate("resume")}
            >
              Resume sweep
            </button>
          )}
          <button type="button" disabled={control.isPending} onClick={() => control.mutate("cancel")}>
            Cancel sweep
          </button>
        </div>
      )}
    </>
  );
}
