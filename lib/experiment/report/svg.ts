import { plot } from "@observablehq/plot";
import { parseHTML } from "linkedom";
import type { Analysis } from "../stats/schema.ts";
import type { Plotter } from "./plots.ts";

/** Drawn without a browser. */
export function svgOf(plotter: Plotter, analysis: Analysis, width: number): string | undefined {
  const options = plotter(analysis, width);
  if (!options) return undefined;
  const { document } = parseHTML("<!doctype html><html><body></body></html>");
  return plot({ ...options, document }).outerHTML;
}
