import type { ReactNode } from "react";
import { tooLateToCancel } from "../../client/overtaken.ts";
import { api, isActive, queries, unwrap } from "../api.ts";
import { Action } from "../parts/action.tsx";
import { useAsk } from "../parts/question.tsx";
import { Failure } from "../parts/states.tsx";
import { useWrite } from "../parts/write.ts";
import type { Sweep } from "./queries.ts";

export function SweepControls({ sweep }: { sweep: Sweep }): ReactNode {
  const { id, status } = sweep;
  const ask = useAsk();
  const request = { params: { path: { id } } };
  const refresh = (): Promise<void> => queries.invalidateQueries({ queryKey: ["sweeps", id] });
  const resume = useWrite({
    send: () => unwrap(api.POST("/v1/sweeps/{id}/resume", request)),
    onSettled: refresh,
    about: [id, status],
  });

  async function cancel(): Promise<void> {
    const ended = await unwrap(api.POST("/v1/sweeps/{id}/cancel", request)).finally(refresh);
    if (ended.status !== "cancelled") throw new Error(tooLateToCancel("sweep", ended.status));
  }

  function askToCancel(): void {
    const body = <p>Its runs in flight stop. Its results stay, and the next sweep runs what is still pending.</p>;
    ask({ title: "Cancel this sweep?", body, action: "Cancel the sweep", act: cancel });
  }

  return (
    <>
      {(isActive(sweep) || status === "paused") && (
        <div className="row">
          <Action
            needs={["write"]}
            unless={isActive(sweep) && "The sweep is under way."}
            isBusy={resume.isPending}
            className="primary"
            onClick={() => resume.send(undefined)}
          >
            Resume sweep
          </Action>
          <Action needs={["write"]} onClick={askToCancel}>
            Cancel sweep
          </Action>
        </div>
      )}
      {resume.error && <Failure error={resume.error} />}
    </>
  );
}
