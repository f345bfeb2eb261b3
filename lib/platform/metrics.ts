export const METRIC_NAMESPACE = "Consort";

/** Every metric, with its CloudWatch unit. */
export const METRICS = {
  RunsCompleted: "Count",
  RunsFailed: "Count",
  RunsPaused: "Count",
  InternalErrors: "Count",
  ExecutionsDied: "Count",
  ModelCalls: "Count",
  ModelFaults: "Count",
  ModelLatencyMs: "Milliseconds",
  InputTokens: "Count",
  OutputTokens: "Count",
  CostUsd: "None",
} as const;

export type MetricName = keyof typeof METRICS;

/** For watching a deployment. A crash can drop or repeat one, so a run's own usage is the record. */
export type Measure = (values: Partial<Record<MetricName, number>>) => void;
