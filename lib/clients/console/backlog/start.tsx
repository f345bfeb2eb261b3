import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, isActive, queries, type Run, unwrap } from "../api.ts";
import { Failure } from "../parts/states.tsx";
import { runKey } from "../run/queries.ts";

export function StartControls({ name, latest }: { name: string; latest: Run | undefined }): ReactNode {
  const start = useMutation({
    mutationFn: (kind: "runs" | "triages") =>
      unwrap(api.POST(`/v1/backlogs/{name}/${kind}`, { params: { path: { name } }, body: {} })),
    onSuccess: (started) => queries.setQueryData(runKey(started.id), started),
    onSettled: () => queries.invalidateQueries({ queryKey: ["backlogs", name] }),
  });
  const isBusy = start.isPending || (latest && (isActive(latest) || latest.status === "paused"));
  return (
    <>
      <button type="button" disabled={isBusy} onClick={() => start.mutate("triages")}>
        Triage the ledger
      </button>
      <button type="button" className="primary" disabled={isBusy} onClick={() => start.mutate("runs")}>
        Run ready stories
      </button>
      {start.error && <Failure error={start.error} />}
    </>
  );
}
