import { plot } from "@observablehq/plot";
import { parseHTML } from "linkedom";
import type { Analysis } from "../stats/schema.ts";
import type { Plotter } from "./plots.ts";

const WIDTH = 760;

/** Drawn without a browser. */
export function svgOf(plotter: Plotter, analysis: Analysis): string | undefined {
  const options = plotter(analysis, WIDTH);
  if (!options) return undefined;
  const { document } = parseHTML("<!doctype html><html><body></body></html>");
  return plot({ ...options, document }).outerHTML;
}
