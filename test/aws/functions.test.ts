import { expect, test } from "vitest";
import { METRIC_NAMESPACE } from "../../lib/platform/metrics.ts";
import { CRITIC, chain, verdict } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";
import { BEDROCK_MODEL, BEDROCK_PROFILE } from "./lane/account.ts";
import { startAwsDeployment } from "./lane/deployment.ts";

const { api, fake, deployment } = useWorld(startAwsDeployment);

/** Throws on a line that isn't JSON. */
const logged = () => deployment().logs.map((line) => JSON.parse(line));

test("a critic reads an answer, and writes a verdict, that are too large for an item", async () => {
  const [answer, feedback] = ["a".repeat(40_000), "f".repeat(40_000)];
  fake.respond = ({ system }) => (system === "critic" ? verdict(true, feedback) : answer);
  const run = await api.run(chain(["a"], { a: { critic: CRITIC } }));

  expect(run).toMatchObject({ status: "completed", output: answer });
  expect(fake.calls[1].prompt).toContain(answer);
  expect((await api.node(run.id, "a")).critic).toMatchObject({ approved: true, feedback });
});

const BEDROCK_CALLS = [BEDROCK_MODEL, BEDROCK_PROFILE].flatMap((model) =>
  [true, false].map((stream) => ({ model, stream })),
);

function connectToBedrock(model: string, stream: boolean) {
  const baseUrl = deployment().standInForBedrock(fake.url);
  return api.ok("PUT", "/v1/connections/role", { type: "bedrock", baseUrl, models: { [model]: { stream } } });
}

test.each(BEDROCK_CALLS)(
  "an agent and its critic make the call %j, each as its own role",
  async ({ model, stream }) => {
    await connectToBedrock(model, stream);
    fake.respond = () => verdict(true);
    const run = await api.run({ ...chain(["a"], { a: { critic: CRITIC } }), model: `role/${model}` });

    expect(run.status).toBe("completed");
    expect(fake.calls.map(({ headers }) => headers.authorization)).toEqual([
      expect.stringMatching(/Credential=\w+turnRole/),
      expect.stringMatching(/Credential=\w+gateRole/),
    ]);
    expect(fake.calls[0].headers).toHaveProperty("x-amz-security-token");
  },
);

test.each(BEDROCK_CALLS)(
  "a connection test makes the call %j as the api function's role",
  async ({ model, stream }) => {
    await connectToBedrock(model, stream);
    const result = await api.ok("POST", "/v1/connections/role/test", { model, check: "plain" });

    expect(result.passed).toBe(true);
    expect(fake.calls.map(({ headers }) => headers.authorization)).toEqual([
      expect.stringMatching(/Credential=\w+apiRole/),
    ]);
  },
);

test("every log line is JSON, and a run's lines carry its id and the deployment's name", async () => {
  fake.respond = () => ({ error: { status: 400 } });
  const { id } = await api.run(chain(["a"]));
  const service = deployment().variables.POWERTOOLS_SERVICE_NAME;

  await expect
    .poll(() => logged().filter(({ runId }) => runId === id))
    .toMatchObject([
      { level: "WARN", service, turn: "a", code: "provider_refused" },
      { level: "INFO", service, status: "failed" },
    ]);
});

test("metrics are logged in CloudWatch's embedded format, under the namespace and dimension that alarms watch", async () => {
  fake.respond = () => ({ text: "ok", usage: { input: 1234, output: 56 } });
  await api.run(chain(["a"]));
  const embedded = (Name: string) => ({
    service: deployment().variables.POWERTOOLS_SERVICE_NAME,
    _aws: {
      Timestamp: expect.any(Number),
      CloudWatchMetrics: [
        {
          Namespace: METRIC_NAMESPACE,
          Dimensions: [["service"]],
          Metrics: expect.arrayContaining([{ Name, Unit: "Count" }]),
        },
      ],
    },
  });

  await expect
    .poll(() => logged().find((line) => line.InputTokens === 1234))
    .toMatchObject({ ...embedded("InputTokens"), ModelCalls: 1, OutputTokens: 56 });
  await expect.poll(() => logged().find((line) => line.RunsCompleted)).toMatchObject(embedded("RunsCompleted"));
});
