import { expect, test } from "vitest";
import { TIMEOUT_SECONDS } from "../../../lib/platform/functions.ts";
import { TTL_ATTRIBUTE } from "../../../lib/platform/items.ts";
import { ACCOUNT, synthesise } from "./synth.ts";

const stack = synthesise({
  bedrockModels: ["amazon.nova-pro-v1:0"],
  toolFunctions: [`arn:aws:lambda:us-east-1:${ACCOUNT}:function:search`],
});

test("every path streams from the stream function, on a regional endpoint that outwaits it", () => {
  const Uri = `arn:aws:apigateway:us-east-1:lambda:path/2021-11-15/functions/<${stack.lambda("stream").id}.Arn>/response-streaming-invocations`;
  const Integration = { Type: "AWS_PROXY", ResponseTransferMode: "STREAM", Uri, TimeoutInMillis: 900_000 };
  const method = { Properties: { HttpMethod: "ANY", Integration } };

  expect(stack.all("ApiGateway::Method")).toMatchObject([method, method]);
  expect(stack.one("ApiGateway::Resource").Properties.PathPart).toBe("{proxy+}");
  expect(stack.one("ApiGateway::RestApi").Properties.EndpointConfiguration).toEqual({ Types: ["REGIONAL"] });
  expect(TIMEOUT_SECONDS.stream * 1000).toBeLessThan(Integration.TimeoutInMillis);
  expect(stack.all("Lambda::Permission").filter(({ id }) => id.includes("StreamApi"))).toMatchObject([
    { Properties: { Action: "lambda:InvokeFunction", FunctionName: `<${stack.lambda("stream").id}.Arn>` } },
    { Properties: { Action: "lambda:InvokeFunction", FunctionName: `<${stack.lambda("stream").id}.Arn>` } },
  ]);
});

test("the logging role that the account's REST APIs share is neither set nor needed", () => {
  const { Properties } = stack.one("ApiGateway::Stage");
  expect(stack.all("ApiGateway::Account")).toEqual([]);
  expect(JSON.stringify(Properties)).not.toMatch(/AccessLogSetting|LoggingLevel/);
});

test("the stream function has a role of its own, with the api function's access and no more", () => {
  const beyondItsLog = (name: string) => stack.statements(name).filter(({ Action }) => !Action[0].startsWith("logs:"));
  expect(stack.lambda("stream").Properties.Role).toBe(`<${stack.one("IAM::Role", "streamRole").id}.Arn>`);
  expect(beyondItsLog("stream")).toEqual(beyondItsLog("api"));
  expect(stack.variables("stream")).toEqual(stack.variables("api"));
  expect(stack.variables("api")).not.toHaveProperty("CONSORT_ALLOWED_ORIGINS");
});

// An API whose logical id changed would be replaced, and every client's URL with it.
test("both APIs keep their identity, and so their URLs", () => {
  const ids = ["ApiGatewayV2::Api", "ApiGateway::RestApi"].map((type) => stack.one(type).id);
  expect([...ids, stack.one("ApiGateway::Stage").Properties.StageName]).toMatchInlineSnapshot(`
    [
      "ConsortApiHttpD34822E6",
      "ConsortStreamApiRestDA80806B",
      "live",
    ]
  `);
});

test("the table expires the batches of streamed text", () => {
  expect(stack.one("DynamoDB::Table").Properties.TimeToLiveSpecification).toEqual({
    AttributeName: TTL_ATTRIBUTE,
    Enabled: true,
  });
});
