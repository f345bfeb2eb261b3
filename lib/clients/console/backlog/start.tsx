import type { ReactNode } from "react";
import { api, isActive, queries, type Run, unwrap } from "../api.ts";
import { Action } from "../parts/action.tsx";
import { sendOnce } from "../parts/idempotency.ts";
import { useAsk } from "../parts/question.tsx";
import { runKey } from "../run/queries.ts";

const QUESTIONS = {
  runs: {
    title: "Run the ready stories?",
    body: <p>Agents work through every ready story and commit it. The provider bills their calls.</p>,
    action: "Start the run",
  },
  triages: {
    title: "Triage the ledger?",
    body: <p>Agents sort the open entries, and build and commit what they can. The provider bills their calls.</p>,
    action: "Start the triage",
  },
};

export function StartControls({ name, latest }: { name: string; latest: Run | undefined }): ReactNode {
  const ask = useAsk();

  function askToStart(kind: keyof typeof QUESTIONS): void {
    const write = `${kind} of ${name}`;
    const act = (): Promise<unknown> =>
      sendOnce(write, {}, (header) =>
        unwrap(api.POST(`/v1/backlogs/{name}/${kind}`, { params: { path: { name }, header }, body: {} })),
      )
        .then((started) => queries.setQueryData(runKey(started.id), started))
        .finally(() => queries.invalidateQueries({ queryKey: ["backlogs", name] }));
    ask({ ...QUESTIONS[kind], write, act });
  }

  const held = latest && (isActive(latest) || latest.status === "paused") && "A backlog has one run at a time.";
  return (
    <>
      <Action needs={["run"]} unless={held} onClick={() => askToStart("triages")}>
        Triage the ledger
      </Action>
      <Action needs={["run"]} unless={held} className="primary" onClick={() => askToStart("runs")}>
        Run ready stories
      </Action>
    </>
  );
}
