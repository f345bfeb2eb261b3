import type { components } from "./schema.ts";

type Design = components["schemas"]["Design"];

function declaredMetrics({ definition: { metrics } }: Design): Map<string, unknown> {
  return new Map(Object.entries(metrics ?? {}));
}

/** The declared metrics, with cost and time. The token counts and the like are in the CSV. */
export function headlineMetrics(design: Design): string[] {
  const names = [...declaredMetrics(design).keys(), "costUsd", "durationSeconds"];
  return [...new Set([design.primaryMetric, ...design.metrics.filter((metric) => names.includes(metric))])];
}

/** Less is better for every built-in metric. */
export function directionOf(design: Design, metric: string): "maximize" | "minimize" {
  const declared = declaredMetrics(design).get(metric);
  if (typeof declared !== "object" || declared === null) return "minimize";
  return "direction" in declared && declared.direction === "minimize" ? "minimize" : "maximize";
}
