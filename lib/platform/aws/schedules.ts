import {
  CreateScheduleCommand,
  type CreateScheduleCommandInput,
  DeleteScheduleCommand,
  type SchedulerClient,
  UpdateScheduleCommand,
} from "@aws-sdk/client-scheduler";
import { schedulerExpression, type Timing } from "../cron.ts";
import type { Schedules } from "../platform.ts";
import { unless } from "./error-name.ts";

export type SchedulerSettings = { group: string; targetArn: string; roleArn: string };

/** Scheduler would otherwise keep trying for a day, and start work long after anyone expected it. */
const RETRY_POLICY = { MaximumEventAgeInSeconds: 3600, MaximumRetryAttempts: 10 };

export function eventBridgeSchedules(client: SchedulerClient, settings: () => SchedulerSettings): Schedules {
  return {
    async put(name: string, { cron, timezone }: Timing): Promise<void> {
      const { group, targetArn, roleArn } = settings();
      const tick = { version: 1, schedule: name, scheduledTime: "<aws.scheduler.scheduled-time>" };
      const schedule: CreateScheduleCommandInput = {
        Name: name,
        GroupName: group,
        ScheduleExpression: schedulerExpression(cron),
        ScheduleExpressionTimezone: timezone,
        FlexibleTimeWindow: { Mode: "OFF" },
        Target: { Arn: targetArn, RoleArn: roleArn, Input: JSON.stringify(tick), RetryPolicy: RETRY_POLICY },
      };
      const created = await unless("ConflictException", client.send(new CreateScheduleCommand(schedule)));
      if (!created) await client.send(new UpdateScheduleCommand(schedule));
    },

    async delete(name: string): Promise<void> {
      const command = new DeleteScheduleCommand({ Name: name, GroupName: settings().group });
      await unless("ResourceNotFoundException", client.send(command));
    },
  };
}
