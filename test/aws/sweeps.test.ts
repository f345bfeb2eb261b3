import { GetScheduleCommand, ListSchedulesCommand } from "@aws-sdk/client-scheduler";
import { GetQueueAttributesCommand } from "@aws-sdk/client-sqs";
import { expect, test } from "vitest";
import { changeSweepRecord } from "../../lib/store/sweeps.ts";
import { addDataset } from "../support/datasets.ts";
import { png, READER, sendFile } from "../support/files.ts";
import { CRITIC, chain, peers, verdict } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";
import { startAwsDeployment } from "./lane/deployment.ts";

const { api, fake, deployment } = useWorld(startAwsDeployment);

/** Too large for an item, so whoever handles it must use the bucket. */
const LARGE = "x".repeat(40_000);
const DUE = "2030-01-07T08:30:00Z";

const scheduled = (Name: string) =>
  deployment().moto.scheduler.send(
    new GetScheduleCommand({ Name, GroupName: deployment().variables.CONSORT_SCHEDULE_GROUP }),
  );
const ticksOf = async (name: string) => (await api.get(`/v1/schedules/${name}`)).ticks;

async function ended(id: string) {
  for (;;) {
    const sweep = await api.get(`/v1/sweeps/${id}?wait=5`);
    if (sweep.status !== "pending" && sweep.status !== "running") return sweep;
  }
}

async function putExperiment(protocol: object, design: object = {}) {
  const name = await api.publish(protocol);
  await api.ok("PUT", `/v1/experiments/${name}`, { protocol: name, ...design });
  return name;
}

test("a schedule is in Scheduler as it was last put, and leaves when it is deleted", async () => {
  const { moto, variables, lambda } = deployment();
  const target = { protocol: await api.publish(chain(["a"])) };
  await api.ok("PUT", "/v1/schedules/weekly", { cron: "30 9 * * 1", timezone: "Europe/Paris", target });
  expect(await scheduled("weekly")).toMatchObject({
    ScheduleExpression: "cron(30 9 ? * 2 *)",
    ScheduleExpressionTimezone: "Europe/Paris",
    State: "ENABLED",
    Target: { Arn: lambda("tick").attributes.Arn },
  });

  await api.ok("PUT", "/v1/schedules/weekly", { cron: "0 6 1 * *", target });
  expect(await scheduled("weekly")).toMatchObject({
    ScheduleExpression: "cron(0 6 1 * ? *)",
    ScheduleExpressionTimezone: "UTC",
  });

  await api.ok("DELETE", "/v1/schedules/weekly");
  const left = await moto.scheduler.send(new ListSchedulesCommand({ GroupName: variables.CONSORT_SCHEDULE_GROUP }));
  expect(left.Schedules).toEqual([]);
});

test("a schedule's target, given its input twice, runs one whole sweep under a cap", async () => {
  fake.respond = ({ system }) => (system === "critic" ? verdict(true) : LARGE);
  const factors = { prompt: { bind: ["nodes.a.prompt"], levels: { short: "Go.", long: LARGE } } };
  const experiment = await putExperiment(chain(["a"], { a: { critic: CRITIC } }), { factors });
  const target = { experiment, addReplicates: 1, costUsd: 50, concurrency: 2 };
  await api.ok("PUT", "/v1/schedules/drift", { cron: "30 8 * * 1", target });
  await deployment().fire("drift", DUE);
  await deployment().fire("drift", DUE);

  const ticks = await ticksOf("drift");
  expect(ticks).toMatchObject([{ outcome: "started" }]);
  expect(await ended(ticks[0].sweepId)).toMatchObject({ status: "completed", total: 4, finished: 4, failed: 0 });
  expect(fake.calls).toHaveLength(8);

  await api.ok("DELETE", "/v1/schedules/drift");
  await api.ok("DELETE", `/v1/experiments/${experiment}`);
  expect((await deployment().objects("experiments/")).size).toBe(0);
});

test("peers with a dataset, a file and a large prompt start under tick's role, and under dispatch's", async () => {
  await addDataset(api, "rows", "id,x\na,1\nb,2\n");
  const team = {
    ...peers(["a", "b", "c"], { a: { datasets: ["rows"], prompt: LARGE, attach: ["input.doc"] } }),
    inputs: { note: { type: "string" }, ...READER.inputs },
  };
  const input = { note: LARGE, doc: await sendFile(api, "a.png", png()) };
  const protocol = await putExperiment(team, { input });
  await api.ok("PUT", `/v1/protocols/${protocol}`, { ...team, name: protocol, model: "fake/model" });

  await api.ok("PUT", "/v1/schedules/team", { cron: "30 8 * * 1", target: { protocol, input } });
  await deployment().fire("team", DUE);
  expect((await api.wait((await ticksOf("team"))[0].runId)).status).toBe("completed");

  const { id } = await api.ok("POST", `/v1/experiments/${protocol}/sweeps`, {});
  expect(await ended(id)).toMatchObject({ status: "completed", finished: 1, failed: 0 });
});

test("housekeeping carries on a sweep whose message was lost", async () => {
  let lost = 0;
  const restore = deployment().standInFor("dispatch", ({ Records }) => {
    lost += Records.length;
    return { batchItemFailures: [] };
  });
  const { id } = await api.ok("POST", `/v1/experiments/${await putExperiment(chain(["a"]))}/sweeps`, {});
  await expect.poll(() => lost).toBeGreaterThan(0);
  restore();
  expect(fake.calls).toEqual([]);

  await deployment().runHousekeeping();
  expect(await ended(id)).toMatchObject({ status: "completed", finished: 1 });
});

test("a job that already has its result needs no run: dispatch sends itself the message", async () => {
  const { id } = await api.ok("POST", `/v1/experiments/${await putExperiment(chain(["a"]))}/sweeps`, {});
  await ended(id);
  await changeSweepRecord(deployment().platform, id, (sweep) => ({
    ...sweep,
    status: "running",
    next: 0,
    finished: 0,
  }));

  await deployment().runHousekeeping();
  expect(await ended(id)).toMatchObject({ status: "completed", finished: 1 });
  expect(fake.calls).toHaveLength(1);
});

test("a message that dispatch can't read ends in the dead-letter queue", async () => {
  const { moto, platform, deadLetterUrl: QueueUrl } = deployment();
  await platform.queue.send({ version: 0 });
  const command = new GetQueueAttributesCommand({ QueueUrl, AttributeNames: ["ApproximateNumberOfMessages"] });
  await expect
    .poll(async () => (await moto.sqs.send(command)).Attributes, { interval: 250 })
    .toEqual({ ApproximateNumberOfMessages: "1" });
});
