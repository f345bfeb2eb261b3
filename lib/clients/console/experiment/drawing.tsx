import { plot } from "@observablehq/plot";
import { type ReactNode, useEffect, useRef } from "react";
import type { Plotter } from "../../../experiment/report/plots.ts";
import type { Schemas } from "../api.ts";
import { useSize } from "../parts/size.ts";

type Props = { label: string; plotter: Plotter; analysis: Schemas["Analysis"] };

/** One of the report's plots, redrawn when its container resizes. Its colours are the theme's variables. */
export function Drawing({ label, plotter, analysis }: Props): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const width = Math.floor(useSize(frame)?.width ?? 0);
  useEffect(() => {
    const options = width > 0 && plotter(analysis, width);
    if (!options) return;
    const drawn = plot(options);
    // The CSP forbids Plot's style element. The plot has the role `img`, so its groups must not have labels.
    drawn.querySelector("style")?.remove();
    for (const group of drawn.querySelectorAll("[aria-label]")) group.removeAttribute("aria-label");
    frame.current?.replaceChildren(drawn);
  }, [plotter, analysis, width]);
  return <div ref={frame} role="img" aria-label={label} className="drawing" />;
}
