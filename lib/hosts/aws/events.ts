import { EventBus, type IEventBus } from "aws-cdk-lib/aws-events";
import type { IQueue } from "aws-cdk-lib/aws-sqs";
import type { Construct } from "constructs";
import type { Access } from "./permissions.ts";
import type { Settings } from "./props.ts";

export function createBus(scope: Construct, { name }: Settings): IEventBus {
  return new EventBus(scope, "Bus", { eventBusName: name, description: "Consort's run, park and sweep events" });
}

export function publishEvents(bus: IEventBus): Access {
  return {
    environment: { CONSORT_EVENT_BUS: bus.eventBusName },
    permissions: [{ actions: ["events:PutEvents"], resources: [bus.eventBusArn] }],
  };
}

export function queueDeliveries(queue: IQueue): Access {
  return {
    environment: { CONSORT_DELIVERY_QUEUE_URL: queue.queueUrl },
    permissions: [{ actions: ["sqs:SendMessage"], resources: [queue.queueArn] }],
  };
}
