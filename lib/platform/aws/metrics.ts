import { Metrics } from "@aws-lambda-powertools/metrics";
import { METRIC_NAMESPACE, METRICS, type Measure, type MetricName } from "../metrics.ts";

/** Metrics go out as log lines, which CloudWatch reads: no call, and no permission. */
export function embeddedMetrics(serviceName: string): Measure {
  const metrics = new Metrics({ namespace: METRIC_NAMESPACE, serviceName });
  return (values) => {
    for (const name of Object.keys(METRICS) as MetricName[]) {
      if (values[name] !== undefined) metrics.addMetric(name, METRICS[name], values[name]);
    }
    metrics.publishStoredMetrics();
  };
}
