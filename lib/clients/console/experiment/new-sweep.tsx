import { useMutation } from "@tanstack/react-query";
import type { ReactNode, SyntheticEvent } from "react";
import { api, isActive, queries, type Schemas, unwrap } from "../api.ts";
import { cost, counted } from "../parts/quantities.tsx";
import { Failure } from "../parts/states.tsx";
import { type Design, refreshDesign, type Sweep } from "./queries.ts";

const FIELDS = [
  { label: "Runs at once", name: "concurrency", placeholder: "4", min: 1, max: 100 },
  { label: "Cost cap ($)", name: "costUsd", placeholder: "none", min: 0, step: "any" },
  { label: "Most runs", name: "maxRuns", placeholder: "all", min: 1 },
  { label: "Add replicates", name: "addReplicates", placeholder: "none", min: 1 },
] as const;

/** A blank field leaves the server's default. */
function optionsOf(form: HTMLFormElement): Schemas["SweepOptions"] {
  const data = new FormData(form);
  return Object.fromEntries(FIELDS.flatMap(({ name }) => (data.get(name) ? [[name, Number(data.get(name))]] : [])));
}

function forecastOf({ runs, costUsd }: Design["forecast"]): string {
  if (runs === 0) return "Nothing is pending. Add replicates to run more.";
  const price = costUsd === null ? "at a cost that is not known yet" : `for about ${cost(costUsd)}, judges left out`;
  return `${counted(runs, "run")} pending, ${price}.`;
}

export function NewSweep({ design, latest }: { design: Design; latest: Sweep | undefined }): ReactNode {
  const { name } = design;
  const start = useMutation({
    mutationFn: (body: Schemas["SweepOptions"]) =>
      unwrap(api.POST("/v1/experiments/{name}/sweeps", { params: { path: { name } }, body })),
    onSuccess: (sweep) => queries.setQueryData(["sweeps", sweep.id], sweep),
    onSettled: () => refreshDesign(name),
  });
  const isBusy = latest !== undefined && (isActive(latest) || latest.status === "paused");

  function submit(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = event.currentTarget;
    // Replicates are added once. A cap stays, so that the next sweep isn't uncapped by surprise.
    const added = form.elements.namedItem("addReplicates");
    start.mutate(optionsOf(form), {
      onSuccess() {
        if (added instanceof HTMLInputElement) added.value = "";
      },
    });
  }

  return (
    <form className="card stack snug" aria-label="Next sweep" onSubmit={submit}>
      <h2>Next sweep</h2>
      <p>{forecastOf(design.forecast)}</p>
      <div className="sweep-options">
        {FIELDS.map(({ label, ...field }) => (
          <label key={field.name} className="field">
            <span className="muted">{label}</span>
            <input type="number" {...field} required={field.name === "addReplicates" && design.pending === 0} />
          </label>
        ))}
      </div>
      {start.error && <Failure error={start.error} />}
      <div className="row">
        <button type="submit" className="primary" disabled={isBusy || start.isPending}>
          Start sweep
        </button>
        {isBusy && <span className="muted">An experiment has one sweep at a time.</span>}
      </div>
    </form>
  );
}
