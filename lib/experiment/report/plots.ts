import * as Plot from "@observablehq/plot";
import type { Analysis } from "../stats/schema.ts";
import { cellName, isSignificant } from "./findings.ts";
import { type Label, labelsFor } from "./labels.ts";
import { dollars, type Interval } from "./numbers.ts";

/** Below this width a row's name goes above it, and not beside it. */
const NARROW = 560;
const ROW_HEIGHT = 26;
const MARGIN_BOTTOM = 48;
const INSET = 16;
const CHARACTER_WIDTH = 7;
const LONGEST_LABEL = 48;
/** A plot with more rows than this is unreadable, so it is omitted. The tables still have them all. */
const MAX_ROWS = 100;

type Row = Interval & { name: string; value: number; isMarked: boolean };
type Point = Row & { number: number; costUsd: number | null; frontier: boolean };

/** A plot's options, for the report and the console alike. Undefined where there is nothing to draw. */
export type Plotter = (analysis: Analysis, width: number) => Plot.PlotOptions | undefined;

// Names reach a plot only as text nodes, never as attributes or <title> elements, which linkedom doesn't fully escape.

export function effectsPlot(
  { effects, factors, scale, metric }: Analysis,
  width: number,
): Plot.PlotOptions | undefined {
  const rows = effects.flatMap((effect): Row[] => {
    const { term, effect: value, contrasts = [] } = effect;
    const levels = factors.find(({ name }) => name === term)?.levels;
    const name = levels ? `${term}: ${levels.join(" → ")}` : term;
    if (value !== null) return [{ ...effect, name, value, isMarked: isSignificant(effect) }];
    return contrasts.map((pair) => ({
      ...pair,
      name: `${term}: ${pair.from} → ${pair.to}`,
      value: pair.effect,
      isMarked: false,
    }));
  });
  if (scale === "difference") return intervalPlot(rows, width, { label: `Difference in ${metric}` }, 0);
  const x = { label: `Ratio of ${metric} (log scale)`, type: "log", tickFormat: "~g" } as const;
  return intervalPlot(rows, width, x, 1);
}

export function cellsPlot(analysis: Analysis, width: number): Plot.PlotOptions | undefined {
  const rows = measured(analysis).map((point) => ({ ...point, name: `${point.number}. ${point.name}` }));
  return intervalPlot(rows, width, { label: `Mean ${analysis.metric}` });
}

export function costPlot(analysis: Analysis, width: number): Plot.PlotOptions | undefined {
  const points = measured(analysis).flatMap(({ costUsd, frontier, ...row }) =>
    costUsd === null ? [] : [{ ...row, cost: costUsd, isMarked: frontier }],
  );
  if (points.length > MAX_ROWS || new Set(points.map(({ cost }) => cost)).size < 2) return undefined;
  const frontier = points.filter(({ isMarked }) => isMarked).toSorted((a, b) => a.cost - b.cost);
  const at = { x: "cost", y: "value" };
  const frame = { from: { x: 64, y: 32 }, to: { x: width, y: 380 - MARGIN_BOTTOM } };
  const costs = points.map(({ cost }) => cost);
  const values = points.flatMap(({ value, low, high }) => [value, low ?? value, high ?? value]);
  const x = linear(costs, [frame.from.x + INSET, width - 32 - INSET]);
  const y = linear(values, [frame.to.y - INSET, frame.from.y + INSET]);
  const pixels = points.map(({ number, cost, value }) => ({ number, x: x.apply(cost), y: y.apply(value) }));
  const labels = labelsFor(pixels, frame);
  const place = { x: (label: Label): number => x.invert?.(label.x), y: (label: Label): number => y.invert?.(label.y) };
  const own = { x1: ({ dot }: Label): number => x.invert?.(dot.x), y1: ({ dot }: Label): number => y.invert?.(dot.y) };
  const far = labels.filter(({ isFar }) => isFar);
  return framed(width, {
    height: 380,
    marginTop: frame.from.y,
    marginLeft: frame.from.x,
    marginRight: 32,
    inset: INSET,
    x: {
      domain: x.domain,
      label: "Mean cost of a run",
      // Costs under a cent have long labels.
      ticks: (width < NARROW ? 3 : 6) / (analysis.cells.some(({ costUsd }) => costUsd && costUsd < 0.01) ? 2 : 1),
      tickFormat: dollars,
      grid: true,
    },
    y: { domain: y.domain, label: `Mean ${analysis.metric}`, grid: true, ticks: 6 },
    marks: [
      Plot.ruleX(points, { x: "cost", y1: "low", y2: "high", stroke: "var(--muted)", strokeOpacity: 0.5 }),
      Plot.line(frontier, { ...at, stroke: "var(--accent)", strokeDasharray: "4 4" }),
      Plot.link(far, { ...own, x2: place.x, y2: place.y, strokeWidth: 0.75 }),
      ...dots(points, at),
      Plot.text(labels, { ...place, text: "text", fill: "currentColor", stroke: "var(--page)", strokeWidth: 4 }),
    ],
  });
}

/** The scale that the plot will use, so that labels can be placed in pixels beforehand. */
function linear(values: number[], range: [number, number]): Plot.Scale {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const spare = least === most ? Math.abs(least) / 10 || 1 : 0;
  return Plot.scale({ x: { type: "linear", domain: [least - spare, most + spare], range } });
}

function measured(analysis: Analysis): Point[] {
  return analysis.cells.flatMap((cell, at) =>
    cell.mean === null
      ? []
      : [{ ...cell, number: at + 1, name: cellName(analysis, cell), value: cell.mean, isMarked: true }],
  );
}

function intervalPlot(
  rows: Row[],
  width: number,
  x: Plot.ScaleOptions,
  noEffect?: number,
): Plot.PlotOptions | undefined {
  if (rows.length === 0 || rows.length > MAX_ROWS) return undefined;
  const isNarrow = width < NARROW;
  const fitting = 2 * Math.floor(width / CHARACTER_WIDTH / 2);
  const names = rows.map(({ name }) => shortened(name, Math.min(LONGEST_LABEL, fitting)));
  const nameAt = (place: number): string => names[place] ?? "";
  const gutter = isNarrow ? 0 : widthOf(names);
  // Rows are keyed by index, since two names may be equal once shortened.
  const placed = rows.map((row, place) => ({ ...row, place }));
  const stroke = ({ isMarked }: Row): string => (isMarked ? "var(--accent)" : "var(--muted)");
  const above = { text: nameAt, textAnchor: "start", dx: -12, dy: -15, stroke: "var(--page)", strokeWidth: 4 } as const;
  return framed(width, {
    height: rows.length * (isNarrow ? ROW_HEIGHT + 16 : ROW_HEIGHT) + 56,
    marginTop: 8,
    marginLeft: gutter + 16,
    marginRight: isNarrow ? 16 : 32,
    color: { type: "identity" },
    x: { ...x, grid: true, ticks: (width - gutter) / 110, inset: 12 },
    y: isNarrow
      ? { type: "point", axis: null, grid: true }
      : { type: "point", label: null, tickSize: 0, tickFormat: nameAt },
    marks: [
      noEffect === undefined ? null : Plot.ruleX([noEffect], { strokeOpacity: 0.6 }),
      isNarrow
        ? Plot.text([...names.keys()], { ...above, y: Plot.identity, frameAnchor: "left", fill: "currentColor" })
        : null,
      Plot.ruleY(placed, { y: "place", x1: "low", x2: "high", stroke, strokeWidth: 2 }),
      ...dots(placed, { x: "value", y: "place" }),
    ],
  });
}

/** Filled or hollow, so that the difference doesn't depend on colour. */
function dots(rows: Row[], at: { x: string; y: string }): Plot.Markish[] {
  const marked = rows.filter(({ isMarked }) => isMarked);
  const plain = rows.filter(({ isMarked }) => !isMarked);
  return [
    Plot.dot(plain, { ...at, r: 4, fill: "var(--page)", stroke: "var(--muted)" }),
    Plot.dot(marked, { ...at, r: 4.5, fill: "var(--accent)" }),
  ];
}

/** Cut in the middle, since long names often differ only at the end. */
function shortened(name: string, longest: number): string {
  const characters = [...name];
  if (characters.length <= longest) return name;
  return [...characters.slice(0, longest / 2), "…", ...characters.slice(1 - longest / 2)].join("");
}

function widthOf(labels: string[]): number {
  return Math.max(0, ...labels.map(({ length }) => length)) * CHARACTER_WIDTH;
}

function framed(width: number, options: Plot.PlotOptions): Plot.PlotOptions {
  const x = { ...options.x, labelAnchor: "center", labelArrow: "none", labelOffset: 40 } as const;
  return { ...options, x, width, marginBottom: MARGIN_BOTTOM, className: "plot" };
}
