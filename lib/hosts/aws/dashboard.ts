import { Stack } from "aws-cdk-lib";
import { type Alarm, AlarmStatusWidget, Dashboard, GraphWidget, type IMetric, Stats } from "aws-cdk-lib/aws-cloudwatch";
import type { Construct } from "constructs";
import type { Settings } from "./props.ts";
import type { Signals } from "./signals.ts";

const FULL_WIDTH = 24;

/** These never hold much of the account's concurrency, and a dashboard is free only up to 50 metrics. */
const BRIEF = ["finish", "housekeeping", "dispatch", "tick", "deliver"];

function graph(title: string, left: IMetric[], right: IMetric[] = []): GraphWidget {
  return new GraphWidget({ title, left, right, width: FULL_WIDTH / 3 });
}

export function createDashboard(
  scope: Construct,
  { name }: Settings,
  { api, functions, machines, own, tableThrottles, queue, deadLetters, webhooks }: Signals,
  alarms: readonly Alarm[],
): Dashboard {
  const lambdas = Object.entries(functions);
  const sum = { statistic: Stats.SUM };
  const p99 = { statistic: Stats.p(99) };
  return new Dashboard(scope, "Dashboard", {
    // All regions of an account share one set of dashboard names.
    dashboardName: `${name}-${Stack.of(scope).region}`,
    widgets: [
      [new AlarmStatusWidget({ title: "Alarms", alarms: [...alarms], width: FULL_WIDTH, height: 4 })],
      [
        graph("Runs", [own("RunsCompleted"), own("RunsFailed"), own("RunsPaused")]),
        graph(
          "Model calls and latency",
          [own("ModelCalls"), own("ModelFaults")],
          [own("ModelLatencyMs", Stats.p(50)), own("ModelLatencyMs", Stats.p(99))],
        ),
        graph("Tokens and cost", [own("InputTokens"), own("OutputTokens")], [own("CostUsd")]),
      ],
      [
        graph(
          "API requests and latency",
          [api.metricCount(), api.metricClientError(sum), api.metricServerError(sum)],
          [api.metricLatency(p99)],
        ),
        graph(
          "Executions",
          [...machines].flatMap(([machine, metrics]) => [
            metrics.metricStarted({ label: `${machine} started` }),
            metrics.metricFailed({ label: `${machine} failed` }),
          ]),
        ),
        graph("Internal faults", [own("InternalErrors"), own("ExecutionsDied"), tableThrottles]),
      ],
      [
        graph(
          "Function concurrency",
          lambdas
            .filter(([label]) => !BRIEF.includes(label))
            .map(([label, lambda]) => lambda.metric("ConcurrentExecutions", { label, statistic: Stats.MAXIMUM })),
        ),
        graph(
          "Function errors",
          lambdas.map(([label, lambda]) => lambda.metricErrors({ label })),
        ),
        graph(
          "Sweep queue",
          [
            queue.metricApproximateNumberOfMessagesVisible({ label: "waiting" }),
            deadLetters.metricApproximateNumberOfMessagesVisible({ label: "dead letters" }),
          ],
          [queue.metricApproximateAgeOfOldestMessage({ label: "age of the oldest" })],
        ),
      ],
      [
        graph("Webhook queue", [
          webhooks.queue.metricApproximateNumberOfMessagesVisible({ label: "waiting" }),
          webhooks.deadLetters.metricApproximateNumberOfMessagesVisible({ label: "dead letters" }),
        ]),
      ],
    ],
  });
}
