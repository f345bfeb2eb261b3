import type { RestApi } from "aws-cdk-lib/aws-apigateway";
import type { HttpApi } from "aws-cdk-lib/aws-apigatewayv2";
import { type IMetric, Metric, Stats } from "aws-cdk-lib/aws-cloudwatch";
import { type ITable, Operation } from "aws-cdk-lib/aws-dynamodb";
import { METRIC_NAMESPACE, type MetricName } from "../../platform/metrics.ts";
import type { Functions } from "./functions.ts";
import type { Machines } from "./machines.ts";
import type { Settings } from "./props.ts";
import type { Queues } from "./queue.ts";

type Watched = Queues & {
  api: HttpApi;
  streamApi: RestApi;
  table: ITable;
  functions: Functions;
  machines: Machines;
  webhooks: Queues;
};

/** What the alarms and the dashboard look at. Every metric has CloudWatch's default period of five minutes. */
export type Signals = Watched & {
  /** One of the metrics that Consort's functions write to their logs. */
  own(name: MetricName, statistic?: string): Metric;
  tableThrottles: IMetric;
};

export function signalsOf({ name: service }: Settings, watched: Watched): Signals {
  return {
    ...watched,
    own: (metricName: MetricName, statistic: string = Stats.SUM): Metric =>
      new Metric({ namespace: METRIC_NAMESPACE, metricName, dimensionsMap: { service }, statistic }),
    // Counts throttled requests, which include those that an index caused. The table's throttle events don't.
    tableThrottles: watched.table.metricThrottledRequestsForOperations({
      operations: [
        Operation.GET_ITEM,
        Operation.PUT_ITEM,
        Operation.QUERY,
        Operation.BATCH_GET_ITEM,
        Operation.UPDATE_ITEM,
      ],
      statistic: Stats.SUM,
    }),
  };
}
