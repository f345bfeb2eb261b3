import { PutRuleCommand, PutTargetsCommand } from "@aws-sdk/client-eventbridge";
import { CreateQueueCommand, ReceiveMessageCommand, SendMessageCommand } from "@aws-sdk/client-sqs";
import { expect, test } from "vitest";
import { MAX_TRIES } from "../../lib/engine/event/backoff.ts";
import { deliveriesIn, makeDue } from "../support/deliveries.ts";
import { chain } from "../support/protocols.ts";
import { addWebhook } from "../support/webhook-receiver.ts";
import { useWorld } from "../support/world.ts";
import { arnOf } from "./lane/account.ts";
import { startAwsDeployment } from "./lane/deployment.ts";

const { api, deployment } = useWorld(startAwsDeployment);

async function nextBody(QueueUrl: string): Promise<string> {
  let body: string;
  async function receive() {
    body = (await deployment().moto.sqs.send(new ReceiveMessageCommand({ QueueUrl }))).Messages?.[0]?.Body;
    return body;
  }
  await expect.poll(receive, { interval: 250 }).toBeDefined();
  return body;
}

test("a rule on the bus gets a run's event", async () => {
  const { moto, variables } = deployment();
  const EventBusName = variables.CONSORT_EVENT_BUS;
  const { QueueUrl } = await moto.sqs.send(new CreateQueueCommand({ QueueName: "mine" }));
  const EventPattern = JSON.stringify({ source: ["consort"], "detail-type": ["run.finished"] });
  await moto.events.send(new PutRuleCommand({ EventBusName, Name: "mine", EventPattern }));
  const Targets = [{ Id: "queue", Arn: arnOf("sqs", "mine") }];
  await moto.events.send(new PutTargetsCommand({ EventBusName, Rule: "mine", Targets }));

  const { id } = await api.run(chain(["a"]));
  expect(JSON.parse(await nextBody(QueueUrl)).detail).toMatchObject({
    id: expect.stringMatching(/^evt_/),
    type: "run.finished",
    data: { runId: id, status: "completed" },
  });
});

test("an event that is never taken ends in the dead-letter queue, and is delivered when it is sent back", async () => {
  const { moto, platform, variables, undeliveredUrl } = deployment();
  const hook = await addWebhook(api);
  hook.answer = () => 500;
  let lost = 0;
  const restore = deployment().standInFor("deliver", () => {
    lost++;
    return { batchItemFailures: [] };
  });
  await api.run(chain(["a"]));
  await expect.poll(() => lost).toBeGreaterThan(0);
  restore();
  await makeDue(platform, { tries: MAX_TRIES - 1 });
  await deployment().runHousekeeping();
  const MessageBody = await nextBody(undeliveredUrl);

  hook.answer = () => 200;
  await moto.sqs.send(new SendMessageCommand({ QueueUrl: variables.CONSORT_DELIVERY_QUEUE_URL, MessageBody }));
  await expect.poll(() => deliveriesIn(platform), { interval: 250 }).toMatchObject([{ state: "closed" }]);
  expect(hook.events).toHaveLength(1);

  await makeDue(platform);
  await deployment().runHousekeeping();
  expect(await deliveriesIn(platform)).toEqual([]);
});
