import { Alarm, type AlarmProps, ComparisonOperator, type IMetric, TreatMissingData } from "aws-cdk-lib/aws-cloudwatch";
import { SnsAction } from "aws-cdk-lib/aws-cloudwatch-actions";
import { Topic } from "aws-cdk-lib/aws-sns";
import { Construct } from "constructs";
import type { Settings } from "./props.ts";
import type { Signals } from "./signals.ts";

type Trigger = Pick<AlarmProps, "threshold" | "evaluationPeriods" | "comparisonOperator" | "treatMissingData">;

type AlarmSpec = {
  id: string;
  /** The heading of its entry in docs/operating.md. */
  runbook: string;
  meaning: string;
  metric: IMetric;
  trigger: Trigger;
};

/** At least `threshold` in each of `evaluationPeriods` consecutive five-minute periods. */
function atLeast(threshold: number, evaluationPeriods: number = 1): Trigger {
  return {
    threshold,
    evaluationPeriods,
    comparisonOperator: ComparisonOperator.GREATER_THAN_OR_EQUAL_TO_THRESHOLD,
    treatMissingData: TreatMissingData.NOT_BREACHING,
  };
}

const SILENT: Trigger = {
  threshold: 1,
  evaluationPeriods: 2,
  comparisonOperator: ComparisonOperator.LESS_THAN_THRESHOLD,
  treatMissingData: TreatMissingData.BREACHING,
};

/** An alarm for each function, as one alarm can add up ten metrics at most and is billed for each anyway. */
function functionAlarms({ functions }: Signals): AlarmSpec[] {
  const { housekeeping, ...others } = functions;
  return [
    ...Object.entries(others).map(([name, lambda]) => ({
      id: `${name}-errors`,
      runbook: "Function errors",
      meaning: `The ${name} function threw, timed out or ran out of memory.`,
      metric: lambda.metricErrors(),
      trigger: atLeast(1),
    })),
    ...Object.entries(functions).map(([name, lambda]) => ({
      id: `${name}-throttles`,
      runbook: "Function throttles",
      meaning: `Lambda has been refusing to run the ${name} function.`,
      metric: lambda.metricThrottles(),
      trigger: atLeast(1, 2),
    })),
    {
      id: "housekeeping-failing",
      runbook: "Housekeeping failing",
      meaning: "Three or more housekeeping passes in five minutes failed.",
      metric: housekeeping.metricErrors(),
      trigger: atLeast(3),
    },
    {
      id: "housekeeping-not-running",
      runbook: "Housekeeping not running",
      meaning: "Housekeeping has not run for ten minutes, so interrupted runs are not carried on.",
      metric: housekeeping.metricInvocations(),
      trigger: SILENT,
    },
  ];
}

function runAlarms({ machines, own }: Signals): AlarmSpec[] {
  return [
    ...[...machines].map(([name, machine]) => ({
      id: `${name}-failed-executions`,
      runbook: "Failed executions",
      meaning: `An execution of the ${name} state machine failed.`,
      metric: machine.metricFailed(),
      trigger: atLeast(1),
    })),
    {
      id: "dead-executions",
      runbook: "Dead executions",
      meaning: "An execution ended while its run was still going, or its dataset still being read.",
      metric: own("ExecutionsDied"),
      trigger: atLeast(1),
    },
    {
      id: "paused-runs",
      runbook: "Paused runs",
      meaning: "A run paused, and needs a person to mend its connection and resume it.",
      metric: own("RunsPaused"),
      trigger: atLeast(1),
    },
    {
      id: "internal-errors",
      runbook: "Internal errors",
      meaning: "Consort met a fault of its own, or of an AWS service under it.",
      metric: own("InternalErrors"),
      trigger: atLeast(1),
    },
  ];
}

function serviceAlarms({ api, streamApi, tableThrottles, deadLetters, webhooks }: Signals): AlarmSpec[] {
  return [
    {
      id: "api-5xx",
      runbook: "API server errors",
      meaning: "The API answered a request with a 5xx status.",
      metric: api.metricServerError({ statistic: "Sum" }),
      trigger: atLeast(1),
    },
    {
      id: "stream-5xx",
      runbook: "API server errors",
      meaning: "The streaming API answered a request with a 5xx status.",
      metric: streamApi.metricServerError(),
      trigger: atLeast(1),
    },
    {
      id: "table-throttles",
      runbook: "Table throttles",
      meaning: "DynamoDB has been throttling requests.",
      metric: tableThrottles,
      trigger: atLeast(1, 2),
    },
    {
      id: "dead-letters",
      runbook: "Dead letters",
      meaning: "The dispatch function kept failing on a message, so a sweep may be stuck.",
      metric: deadLetters.metricApproximateNumberOfMessagesVisible(),
      trigger: atLeast(1),
    },
    {
      id: "undelivered-events",
      runbook: "Undelivered events",
      meaning: "An event or a trace could not be delivered to its webhook or collector, and was set aside.",
      metric: webhooks.deadLetters.metricApproximateNumberOfMessagesVisible(),
      trigger: atLeast(1),
    },
  ];
}

export function createAlarms(parent: Construct, { name, alarmTopic }: Settings, signals: Signals): Alarm[] {
  const scope = new Construct(parent, "Alarms");
  const actions = alarmTopic === undefined ? [] : [new SnsAction(Topic.fromTopicArn(scope, "Topic", alarmTopic))];
  const specs = [...serviceAlarms(signals), ...runAlarms(signals), ...functionAlarms(signals)];
  return specs.map(({ id, runbook, meaning, metric, trigger }) => {
    const alarm = new Alarm(scope, id, {
      alarmName: `${name}-${id}`,
      alarmDescription: `${meaning} See "${runbook}" in Consort's docs/operating.md.`,
      metric,
      ...trigger,
    });
    alarm.addAlarmAction(...actions);
    return alarm;
  });
}
