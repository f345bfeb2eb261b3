import { type UseQueryResult, useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { comparisonSentences, verdictSentence, verdictTable } from "../../../experiment/report/baseline.ts";
import { api, type Schemas, unwrap } from "../api.ts";
import { useAddress } from "../parts/address.ts";
import type { Tone } from "../parts/badges.tsx";
import { Failure, Loaded } from "../parts/states.tsx";
import { chooseBaseline, readBaselineFile, useChosenBaseline } from "./baseline-file.ts";
import { Figures } from "./figures.tsx";
import type { Design } from "./queries.ts";

type Comparison = Schemas["BaselineComparison"];

const TONES: Record<Comparison["verdict"], Tone> = { no_worse: "good", worse: "bad", unclear: "warn" };

function useMargin(): number {
  const margin = Number(useAddress().get("margin"));
  return Number.isFinite(margin) && margin > 0 ? margin : 0;
}

/** It has no data until a baseline is chosen. */
export function useComparison(name: string, version: string): UseQueryResult<Comparison> {
  const [chosen, margin] = [useChosenBaseline(name), useMargin()];
  const request = { params: { path: { name } }, body: { baseline: chosen?.baseline, margin } };
  const queryKey = ["experiments", name, "comparison", chosen?.at, margin];
  return useQuery<Comparison>({
    queryKey: [...queryKey, version],
    queryFn: () => unwrap(api.POST("/v1/experiments/{name}/comparison", request)),
    enabled: chosen !== undefined,
    staleTime: Number.POSITIVE_INFINITY,
    // A verdict stays while new results come in, but is never shown for another baseline or margin.
    placeholderData: (last, query) => (queryKey.every((key, at) => key === query?.queryKey[at]) ? last : undefined),
  });
}

function Verdict({ comparison }: { comparison: Comparison }): ReactNode {
  return (
    <>
      <p role="status" className={`notice ${TONES[comparison.verdict]}`}>
        {verdictSentence(comparison)}
      </p>
      <Figures label="Baseline: figures" table={verdictTable(comparison)} />
      {comparisonSentences(comparison).map((note) => (
        <p key={note} className="text">
          {note}
        </p>
      ))}
    </>
  );
}

export function BaselineSection({ design, query }: { design: Design; query: UseQueryResult<Comparison> }): ReactNode {
  const { name, primaryMetric } = design;
  const address = useAddress();
  const chosen = useChosenBaseline(name);
  const [margin, setMargin] = useState(address.get("margin") ?? "");
  const reading = useMutation({
    mutationFn: (file: File) => readBaselineFile(file, primaryMetric),
    onSettled: (read) => chooseBaseline(name, read ?? null),
  });
  function chooseStale(): void {
    reading.reset();
    chooseBaseline(name, { title: "the stale results", at: Date.now() });
  }
  return (
    <section className="card stack snug" aria-label="Baseline">
      <h2>Baseline</h2>
      <p className="muted text">
        {chosen
          ? `${primaryMetric}, against ${chosen.title}.`
          : `Compare ${primaryMetric} with a CSV file of earlier results. Nothing is stored.`}
      </p>
      <div className="row baseline-choices">
        <label className="field">
          <span className="muted">Baseline file</span>
          <input
            type="file"
            accept=".csv,text/csv"
            onChange={({ target }) => {
              const [file] = target.files ?? [];
              if (file) reading.mutate(file);
              // So that the same file can be chosen again once it has changed.
              target.value = "";
            }}
          />
        </label>
        <label className="field">
          <span className="muted">Margin</span>
          <input
            type="number"
            min={0}
            step="any"
            placeholder="0"
            value={margin}
            onChange={({ target }) => {
              setMargin(target.value);
              if (target.validity.valid) address.change({ margin: target.value });
            }}
          />
        </label>
        {design.stale.length > 0 && (
          <button type="button" onClick={chooseStale}>
            Use the stale results
          </button>
        )}
        {chosen && (
          <button type="button" onClick={() => chooseBaseline(name, null)}>
            Stop comparing
          </button>
        )}
      </div>
      {reading.error && <Failure error={reading.error} />}
      {chosen && <Loaded query={query}>{(comparison) => <Verdict comparison={comparison} />}</Loaded>}
    </section>
  );
}
