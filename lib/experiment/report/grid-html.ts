import { own } from "../../base/json.ts";
import { clip } from "../../base/phrases.ts";
import {
  CHANGE_LEGEND,
  faceOf,
  filtersOf,
  GRID_LEGEND,
  type GridResult,
  type GridRow,
  inOrder,
  ordersOf,
  type Square,
  valueText,
} from "./grid.ts";
import { escaped } from "./markup.ts";
import { DELETED, headedTexts, type Texts } from "./texts.ts";

// The report has no script. Its style filters and orders the rows by what two lists have selected, and a square's
// details are a popover.

export type ReportGrid = {
  metric: string;
  cells: { label: string; levels: Record<string, string> }[];
  rows: GridRow[];
  /** By run. */
  texts: ReadonlyMap<string, Texts>;
  /** The console's address, if it will outlast the command that writes the report. */
  consoleUrl?: string;
};

// These keep the file to a few megabytes.
const MOST_RESULTS = 12_000;
const MOST_REPLICATES = 5;
const MOST_CHARACTERS = 1000;
const MOST_ORDERS = 20;

/** The rows that most need a look, as many as hold `most` results. */
export function leadingRows(rows: GridRow[], most: number): GridRow[] {
  const [order] = ordersOf(rows, []);
  let room = most;
  return (order ? inOrder(rows, order) : rows).filter((row) => {
    room -= row.squares.reduce((sum, square) => sum + (square?.results.length ?? 1), 0);
    return room >= 0;
  });
}

export function gridSection(grid: ReportGrid): string {
  const leading = leadingRows(grid.rows, MOST_RESULTS);
  if (leading.length === 0) return "";
  const kept = new Set(leading);
  const byId = grid.rows.filter((row) => kept.has(row));
  const filters = filtersOf(leading);
  const labels = grid.cells.map(({ label }) => label);
  const orders = ordersOf(leading, labels).slice(0, MOST_ORDERS);
  const places = orders.map((order) => new Map(inOrder(byId, order).map((row, at) => [row, at])));

  const rules = [
    ...filters.map(({ key }) => `.cases:has(#show [value=${key}]:checked) tbody tr:not(.is-${key}) { display: none; }`),
    ...orders.map(({ key }) => `.cases:has(#order [value=${key}]:checked) tbody tr { order: var(--${key}); }`),
  ];
  const rows = leading.map((row, at) => {
    const classes = filters.flatMap(({ key, keeps }) => (keeps(row) ? `is-${key}` : [])).join(" ");
    const ranks = orders.map(({ key }, order) => `--${key}:${places[order]?.get(row)}`).join(";");
    const squares = row.squares.map((square, cell) => {
      const title = `${row.id} in ${labels[cell]}`;
      return `<td>${square ? squareOf(grid, square, `s${at}-${cell}`, title) : ""}</td>`;
    });
    return `<tr class="${classes}" style="${ranks}"><th scope="row">${escaped(clip(row.id, 200))}</th>${squares.join("")}</tr>`;
  });
  const headings = grid.cells.map(({ label, levels }) => {
    const lines = Object.entries(levels).map(([factor, level]) => escaped(`${factor}: ${level}`));
    return `<th scope="col">${lines.join("<br>") || escaped(label)}</th>`;
  });
  const hasChanges = leading.some(({ squares }) => squares.some((square) => square?.change));
  const lacksTexts = ({ squares }: GridRow): boolean =>
    squares.some((square) => square?.results.some(({ runId }) => runId && !grid.texts.has(runId)));
  const [shown, all] = [leading, grid.rows].map(({ length }) => length.toLocaleString("en-US"));
  const sentences = [
    GRID_LEGEND,
    ...(hasChanges ? [CHANGE_LEGEND] : []),
    "Select a square for its details.",
    ...(grid.texts.size > 0 && leading.some(lacksTexts) ? ["Only the worst cases have their texts here."] : []),
    ...(shown === all ? [] : [`These are the ${shown} worst of ${all} cases; the console has them all.`]),
  ];
  return `<section class="cases">
<style>${rules.join("\n")}</style>
<h2>${escaped(grid.metric)} by case</h2>
<p class="aside">${escaped(sentences.join(" "))}</p>
<p class="choices">${choice("show", "Show", filters)} ${choice("order", "Order", orders)}</p>
<div class="grid" role="region" aria-label="Cases by cells" tabindex="0"><table>
<thead><tr><th scope="col">Case</th>${headings.join("")}</tr></thead>
<tbody>
${rows.join("\n")}
</tbody>
</table></div>
</section>`;
}

function choice(id: string, name: string, options: { key: string; label: string }[]): string {
  const listed = options.map(({ key, label }) => `<option value="${key}">${escaped(label)}</option>`);
  return `<label>${name} <select id="${id}">${listed.join("")}</select></label>`;
}

function squareOf(grid: ReportGrid, square: Square, id: string, title: string): string {
  const { text, description, tone } = faceOf(grid.metric, square);
  const hidden = square.results.length - MOST_REPLICATES;
  return [
    `<button class="${tone}" popovertarget="${id}">${escaped(text)}</button>`,
    `<div popover id="${id}"><h3>${escaped(clip(title, 400))}</h3><p>${escaped(`${grid.metric}: ${description}`)}</p>`,
    ...square.results.slice(0, MOST_REPLICATES).map((result) => detailsOf(grid, result)),
    hidden > 0 ? `<p class="aside">And ${hidden} more.</p>` : "",
    "</div>",
  ].join("");
}

function detailsOf({ metric, texts, consoleUrl }: ReportGrid, result: GridResult): string {
  const { replicate, status, runId } = result;
  const found = texts.get(runId);
  const value = valueText(metric, own(result.metrics, metric) ?? null);
  const outcome = escaped(`Replicate ${replicate}, ${status.replace("_", " ")}: ${value}.`);
  if (result.external) return `<p class="aside">${outcome} Measured elsewhere.</p>`;
  if (found?.deleted) return `<p class="aside">${outcome} ${DELETED}</p>`;
  const run = consoleUrl
    ? `<a href="${escaped(`${consoleUrl}/#/runs/${runId}`)}">Open its run</a>`
    : `<code>consort show ${escaped(runId)}</code>`;
  const listed = headedTexts(found ?? {}).map(
    ([heading, text]) => `<dt>${escaped(heading)}</dt><dd>${escaped(clip(text, MOST_CHARACTERS))}</dd>`,
  );
  return `<p class="aside">${outcome} ${run}</p>${listed.length > 0 ? `<dl>${listed.join("")}</dl>` : ""}`;
}
