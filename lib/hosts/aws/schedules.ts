import { Stack } from "aws-cdk-lib";
import { Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import type { IFunction } from "aws-cdk-lib/aws-lambda";
import { CfnScheduleGroup } from "aws-cdk-lib/aws-scheduler";
import { Construct } from "constructs";
import { type Access, allow } from "./permissions.ts";
import type { Settings } from "./props.ts";

const SCHEDULER = "scheduler.amazonaws.com";

/** Creates the group and role for users' schedules, which are deleted with it. Returns the access to manage them. */
export function createScheduleGroup(parent: Construct, settings: Settings, tick: IFunction): Access {
  const scope = new Construct(parent, "Schedules");
  const stack = Stack.of(scope);
  const name = `${settings.name}-schedules`;
  const group = new CfnScheduleGroup(scope, "Group", { name });

  const role = new Role(scope, "Role", {
    assumedBy: new ServicePrincipal(SCHEDULER, {
      conditions: { StringEquals: { "aws:SourceAccount": stack.account, "aws:SourceArn": group.attrArn } },
    }),
  });
  allow(role, { actions: ["lambda:InvokeFunction"], resources: [tick.functionArn] });

  return {
    environment: {
      CONSORT_SCHEDULE_GROUP: group.ref,
      CONSORT_SCHEDULE_TARGET: tick.functionArn,
      CONSORT_SCHEDULE_ROLE: role.roleArn,
    },
    permissions: [
      {
        actions: ["scheduler:CreateSchedule", "scheduler:DeleteSchedule", "scheduler:UpdateSchedule"],
        resources: [stack.formatArn({ service: "scheduler", resource: "schedule", resourceName: `${name}/*` })],
        wildcardReason: "Schedules are named at run time, in a group that is this deployment's own.",
      },
      {
        actions: ["iam:PassRole"],
        resources: [role.roleArn],
        conditions: { StringEquals: { "iam:PassedToService": SCHEDULER } },
      },
    ],
  };
}
