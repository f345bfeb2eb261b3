import { type ReactNode, useDeferredValue, useMemo, useState } from "react";
import { Link } from "react-router";
import { clip } from "../../../base/phrases.ts";
import {
  CHANGE_LEGEND,
  faceOf,
  filtersOf,
  GRID_LEGEND,
  type GridRequest,
  type GridRow,
  gridOf,
  inOrder,
  ordersOf,
} from "../../../experiment/report/grid.ts";
import { directionOf } from "../../client/metrics.ts";
import { useAddress } from "../parts/address.ts";
import { Capped } from "../parts/capped.tsx";
import { counted } from "../parts/quantities.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { CaseDetails } from "./case-details.tsx";
import { type Design, type Result, resultCount, useAllResults, useMetric } from "./queries.ts";

type Changes = GridRequest<Result>["changes"];
type Props = { design: Design; version: string; changes: Changes };
type GridProps = { design: Design; metric: string; results: Result[]; changes: Changes };
type Option = { key: string; label: string };

/** The grid reads every result, so a larger one waits to be asked for. */
const MOST_UNASKED = 20_000;
const SQUARES_A_STEP = 3000;

function Choice({
  label,
  name,
  options,
  value,
}: {
  label: string;
  name: string;
  options: Option[];
  value?: string;
}): ReactNode {
  const address = useAddress();
  return (
    <label className="field">
      <span className="muted">{label}</span>
      <select value={value} onChange={({ target }) => address.change({ [name]: target.value })}>
        {options.map((option) => (
          <option key={option.key} value={option.key}>
            {option.label}
          </option>
        ))}
      </select>
    </label>
  );
}

function Squares({ design, metric, rows }: { design: Design; metric: string; rows: readonly GridRow[] }): ReactNode {
  const address = useAddress();
  function squareAt({ id, squares }: GridRow, cell: string, at: number): ReactNode {
    const square = squares[at];
    if (!square) return null;
    const { text, description, tone } = faceOf(metric, square);
    const to = address.with({ case: id, cell });
    return (
      <Link to={to} replace preventScrollReset className={tone} aria-label={`${id} in ${cell}: ${description}`}>
        {text}
      </Link>
    );
  }
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <section className="case-grid" aria-label="Cases by cells" tabIndex={0}>
      <table>
        <thead>
          <tr>
            <th scope="col">Case</th>
            {design.cells.map(({ label, levels }) => (
              <th key={label} scope="col">
                {design.factors.length === 0 && label}
                {design.factors.map(({ name }) => (
                  <div key={name}>
                    <span className="muted">{name}</span> {levels[name]}
                  </div>
                ))}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.id}>
              <th scope="row">{clip(row.id, 200)}</th>
              {design.cells.map(({ label }, at) => (
                <td key={label}>{squareAt(row, label, at)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function Grid({ design, metric, results, changes }: GridProps): ReactNode {
  const address = useAddress();
  const [typed, setTyped] = useState("");
  const sought = useDeferredValue(typed.trim().toLowerCase());
  const { rows, filters, orders } = useMemo(() => {
    const cells = design.cells.map(({ label }) => label);
    const all = gridOf({ metric, direction: directionOf(design, metric), cells, results, changes });
    return { rows: all, filters: filtersOf(all), orders: ordersOf(all, cells) };
  }, [design, metric, results, changes]);
  const filter = filters.find(({ key }) => key === address.get("show")) ?? filters[0];
  const order = orders.find(({ key }) => key === address.get("order")) ?? orders[0];
  const sorted = useMemo(
    () => (filter && order ? inOrder(rows.filter(filter.keeps), order) : []),
    [rows, filter, order],
  );
  const found = sorted.filter(({ id }) => id.toLowerCase().includes(sought));
  const step = Math.max(5, Math.min(100, Math.floor(SQUARES_A_STEP / design.cells.length)));
  const metrics = design.metrics.map((name) => ({ key: name, label: name }));
  return (
    <>
      <div className="grid-choices">
        <Choice label="Value" name="metric" options={metrics} value={metric} />
        <Choice label="Show" name="show" options={filters} value={filter?.key} />
        <Choice label="Order" name="order" options={orders} value={order?.key} />
        <label className="field">
          <span className="muted">Find a case</span>
          <input type="search" value={typed} onChange={({ target }) => setTyped(target.value)} />
        </label>
      </div>
      {found.length === 0 ? (
        <Empty title="No case matches" />
      ) : (
        <Capped key={[filter?.key, order?.key, sought].join()} items={found} step={step}>
          {(shown) => <Squares design={design} metric={metric} rows={shown} />}
        </Capped>
      )}
      <p className="muted caption">
        {GRID_LEGEND} {changes && CHANGE_LEGEND} Select a square for its texts and its run.
      </p>
    </>
  );
}

export function CaseGrid({ design, version, changes }: Props): ReactNode {
  const address = useAddress();
  const metric = useMetric(design);
  const [isAsked, setAsked] = useState(resultCount(design) <= MOST_UNASKED);
  const query = useAllResults(design.name, version, isAsked);
  const [id, cell] = [address.get("case"), address.get("cell")];
  const shownChanges = metric === design.primaryMetric ? changes : undefined;
  return (
    <section className="stack snug" aria-label="Cases">
      <h2>Cases</h2>
      {isAsked ? (
        <Loaded query={query}>
          {(results) => <Grid design={design} metric={metric} results={results} changes={shownChanges} />}
        </Loaded>
      ) : (
        <button type="button" className="more" onClick={() => setAsked(true)}>
          Show {counted(resultCount(design), "result")} by case
        </button>
      )}
      {id && cell && <CaseDetails design={design} id={id} cell={cell} />}
    </section>
  );
}
