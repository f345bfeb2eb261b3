import type { ReactNode } from "react";
import { Link } from "react-router";
import { own } from "../../../base/json.ts";
import { clip } from "../../../base/phrases.ts";
import { valueText } from "../../../experiment/report/grid.ts";
import { DELETED, headedTexts, TEXT_COLUMNS } from "../../../experiment/report/texts.ts";
import { headlineMetrics } from "../../client/metrics.ts";
import { useAddress } from "../parts/address.ts";
import { Scripted } from "../parts/badges.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { Facts } from "../parts/facts.tsx";
import { Paged } from "../parts/paged.tsx";
import { Empty } from "../parts/states.tsx";
import { Quoted } from "../parts/text.tsx";
import { type Design, type Result, readResults } from "./queries.ts";
import { ResultStatus } from "./results.tsx";

const REPLICATES_A_PAGE = 5;

/** A result changes only if a judge scores it or its run is deleted. */
const PAUSE_MS = 30_000;

function Replicate({ design, result }: { design: Design; result: Result }): ReactNode {
  const values = headlineMetrics(design).map((name) => [name, valueText(name, own(result.metrics, name) ?? null)]);
  return (
    <section className="stack tight replicate" aria-label={`Replicate ${result.replicate}`}>
      <div className="row">
        <h3>Replicate {result.replicate}</h3>
        <ResultStatus result={result} />
        <Scripted when={result.scripted} />
        {!result.external && !result.deleted && <Link to={`/runs/${result.runId}`}>Open its run</Link>}
      </div>
      <Facts of={Object.fromEntries(values)} />
      {Object.entries(result.metricErrors ?? {}).map(([metric, message]) => (
        <p key={metric} className="notice warn">{`${metric}: ${message}`}</p>
      ))}
      {headedTexts(result).map(([heading, text]) => (
        <Quoted key={heading} title={heading} text={text} />
      ))}
      {result.clipped && <p className="muted">A long text is cut short here. Its run has all of it.</p>}
      {result.deleted && <p className="muted">{DELETED}</p>}
    </section>
  );
}

/** One square of the grid. Its address holds the case and the cell, so it is still open after a visit to a run. */
export function CaseDetails({ design, id, cell }: { design: Design; id: string; cell: string }): ReactNode {
  const address = useAddress();
  const close = (): void => address.change({ case: undefined, cell: undefined });
  const query = { case: [id], cell: [cell], with: TEXT_COLUMNS.join(), limit: REPLICATES_A_PAGE };
  return (
    <Dialog title={`Case ${clip(id, 200)}`} onClose={close}>
      <div className="heading case-details">
        <select aria-label="Cell" value={cell} onChange={({ target }) => address.change({ cell: target.value })}>
          {design.cells.map(({ label }) => (
            <option key={label}>{label}</option>
          ))}
        </select>
        <button type="button" onClick={close}>
          Close
        </button>
      </div>
      <Paged
        key={cell}
        queryKey={["experiments", design.name, "case", id, cell, design.updatedAt]}
        read={(cursor) => readResults(design.name, { ...query, cursor })}
        pauseMs={() => PAUSE_MS}
        empty={<Empty title="No result in this cell yet" />}
      >
        {(results) => results.map((result) => <Replicate key={result.replicate} design={design} result={result} />)}
      </Paged>
    </Dialog>
  );
}
