import { readFile } from "node:fs/promises";
import { LLMock } from "@copilotkit/aimock";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { chain } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";

const { api, fake } = useWorld();

const example = (file: string) => readFile(`examples/speech-brief/${file}`, "utf8");
const protocol = parse(await example("protocol.yaml"));
const rules = parse(await example("rules.yaml"));
const speech = await example("gettysburg-address.txt");

/** The example's scripted answers, for a server to give. */
function scriptedReply(system: string, prompt: string): string {
  return rules.find(({ when }) => system.includes(when.system) && prompt.includes(when.prompt ?? "")).reply;
}

const aimock = new LLMock({ host: "127.0.0.1", port: 0 });
beforeAll(async () => {
  const text = (request, role: string) => JSON.stringify(request.messages.filter((message) => message.role === role));
  for (const { reply } of rules) {
    aimock.on(
      { predicate: (request) => scriptedReply(text(request, "system"), text(request, "user")) === reply },
      { content: reply },
    );
  }
  await aimock.start();
});
afterAll(() => aimock.stop());

describe.each(["openai", "openai-compatible", "azure", "anthropic", "bedrock", "gemini", "responses"])("%s", (type) => {
  const model = `${type}-wire/model`;
  const connect = (connection: object) => api.ok("PUT", `/v1/connections/${type}-wire`, connection);
  const servers = {
    "the strict fake": () => fake.connection(type),
    aimock: () => {
      const connection = fake.connection(type);
      return { ...connection, baseUrl: connection.baseUrl.replace(fake.url, aimock.url), apiKey: "aimock-key" };
    },
  };

  test.each(Object.keys(servers))("the bundled example runs through %s", async (server) => {
    fake.respond = ({ system, prompt }) => scriptedReply(system, prompt);
    await connect(servers[server]());
    const run = await api.run({ ...protocol, model }, { speech });

    expect(run).toMatchObject({ status: "completed", scripted: false, usage: { modelCalls: 6 } });
    expect(run.output).toContain('"can long endure"');
    expect(await api.node(run.id, "writer")).toMatchObject({ attempts: 2, critic: { approved: true } });
  });

  test("case 9: an empty reply leads to no blank block", async () => {
    fake.respond = () => "";
    await connect(fake.connection(type));
    const run = await api.run({
      model,
      nodes: { a: { prompt: "Go" }, b: {}, c: { prompt: "{{previous|raw}}" } },
      edges: [["a", "b", "c"]],
    });

    expect(run).toMatchObject({ status: "completed", output: "" });
    expect((await api.node(run.id, "a")).caveats).toEqual(["The model's answer was empty."]);
    expect((await api.node(run.id, "b")).prompt).toBe(fake.calls[1].prompt);
  });

  test("case 16: cache reads and writes of three agents on one model add up to the provider's totals", async () => {
    const cacheWrite = type === "anthropic" || type === "bedrock" ? 200 : 0;
    fake.respond = () => ({
      text: "ok",
      usage: { input: 1000, output: 50, cacheRead: 100 * fake.calls.length, cacheWrite },
    });
    const prices = { model: { inputPerMTok: 10, outputPerMTok: 20, cacheReadPerMTok: 1, cacheWritePerMTok: 12 } };
    await connect({ ...fake.connection(type), prices });
    const { usage } = await api.run({ ...chain(["a", "b", "c"]), model });

    const written = 3 * cacheWrite;
    expect(usage).toMatchObject({
      inputTokens: 3000,
      outputTokens: 150,
      cacheReadTokens: 600,
      cacheWriteTokens: written,
    });
    expect(usage.costUsd).toBeCloseTo(((2400 - written) * 10 + 600 + written * 12 + 150 * 20) / 1e6, 12);
  });
});

test("a Bedrock model that isn't enabled pauses the run, which resumes once it is", async () => {
  await api.ok("PUT", "/v1/connections/aws", fake.connection("bedrock"));
  fake.respond = () => ({ error: { status: 404, message: "Model use case details have not been submitted." } });
  const run = await api.run({ ...chain(["a"]), model: "aws/model" });
  expect(run).toMatchObject({ status: "paused", error: { code: "model_unavailable" } });

  fake.respond = () => "ok";
  expect(await api.resume(run.id)).toMatchObject({ status: "completed", output: "ok" });
});

test("a stream that goes silent is tried again, and a setting that was left out shows on the node", async () => {
  await api.ok("PUT", "/v1/connections/azure", { ...fake.connection("azure"), idleSeconds: 1 });
  fake.deployments.set("prod", "gpt-5");
  const replies = [{ text: "The capital", failMidStream: "hang" }];
  fake.respond = () => replies.shift() ?? "Lima";

  const run = await api.run({ ...chain(["a"]), model: "azure/prod", settings: { temperature: 0 } });

  expect(run).toMatchObject({ status: "completed", output: "Lima", usage: { modelCalls: 1 } });
  expect((await api.node(run.id, "a")).caveats).toEqual(["settings.temperature was not sent: prod doesn't take it."]);
});
