import type { ServerResponse } from "node:http";
import { afterEach, expect, test, vi } from "vitest";
import { lambdaToolFunctions } from "../../../lib/platform/aws/tool-functions.ts";
import { callTool } from "../../../lib/providers/tool/call.ts";
import type { LambdaConnection } from "../../../lib/providers/tool/connection.ts";
import { failure, httpServer, REQUEST, unaborted } from "./servers.ts";

const ARN = "arn:aws:lambda:us-east-1:123456789012:function:search";
const inputSchema = { properties: { query: { type: "string" } }, required: ["query"] };
const CONNECTION: LambdaConnection = { type: "lambda", functionArn: ARN, tools: [{ name: "search", inputSchema }] };

afterEach(() => vi.unstubAllEnvs());

/** The real SDK, against a loopback server that answers Invoke. */
async function lambda(respond: (response: ServerResponse, count: number) => void) {
  const events: unknown[] = [];
  vi.stubEnv(
    "AWS_ENDPOINT_URL",
    await httpServer((response, body) => respond(response, events.push(JSON.parse(body)))),
  );
  const platform = { toolFunctions: lambdaToolFunctions([ARN]) };
  const call = ({ connection = {}, request = {}, signal = unaborted() } = {}) =>
    callTool(
      platform,
      { ...CONNECTION, ...connection },
      { ...REQUEST, tool: "search", arguments: { query: "Peru" }, ...request },
      signal,
    );
  return { events, call };
}

const decline = (response: ServerResponse, status: number, type: string) =>
  response.writeHead(status, { "x-amzn-errortype": type }).end('{"message":"Declined"}');

test.each([
  ['"Lima"', "Lima"],
  ['{"id":12345678901234567890}', '{"id":12345678901234567890}'],
  ["null", "null"],
])("the function gets the call as its event, and its result %s reads %s", async (payload, text) => {
  const { call, events } = await lambda((response) => response.end(payload));

  expect(await call()).toEqual({ type: "result", text, isError: false });
  expect(events).toEqual([{ tool: "search", arguments: { query: "Peru" }, ...REQUEST }]);
});

test("a function's error is an error result, without its stack", async () => {
  const error = JSON.stringify({ errorType: "RangeError", errorMessage: "Too far", trace: ["at handler"] });
  const { call } = await lambda((response) =>
    response.writeHead(200, { "x-amz-function-error": "Unhandled" }).end(error),
  );

  expect(await call()).toEqual(failure(/^RangeError: Too far$/));
});

test.each([
  ["a wrong argument", { request: { arguments: { query: 1 } } }, /not run.*query: /],
  ["a missing argument", { request: { arguments: {} } }, /not run.*query: is required/],
  ["an undeclared tool", { request: { tool: "other" } }, /not run.*no tool named "other"/],
  ["a function that is no longer allowed", { connection: { functionArn: `${ARN}2` } }, /not run.*toolFunctions/],
])("%s invokes nothing", async (_name, change, pattern) => {
  const { call, events } = await lambda((response) => response.end("null"));

  expect(await call(change)).toEqual(failure(pattern));
  expect(events).toEqual([]);
});

test("a throttled call never ran, so it is tried again", async () => {
  const { call } = await lambda((response, count) =>
    count < 3 ? decline(response, 429, "TooManyRequestsException") : response.end('"Lima"'),
  );

  expect(await call()).toMatchObject({ text: "Lima" });
});

test.each<[string, (response: ServerResponse) => void, RegExp]>([
  ["a 500", (response) => decline(response, 500, "ServiceException"), /outcome of this call is unknown/],
  ["a dropped connection", (response) => response.destroy(), /outcome of this call is unknown/],
  ["a refusal", (response) => decline(response, 403, "AccessDeniedException"), /^AccessDeniedException: Declined/],
])("a call is not sent again after %s", async (_name, fault, pattern) => {
  const { call, events } = await lambda(fault);

  expect(await call()).toEqual(failure(pattern));
  expect(events).toHaveLength(1);
});

test("a call that outlasts the connection's timeout has an unknown outcome", async () => {
  const { call } = await lambda(() => {});

  expect(await call({ connection: { timeoutSeconds: 1 } })).toEqual(failure(/unknown.*within 1 s/));
});

test("an abort closes the request", async () => {
  const controller = new AbortController();
  let closed = false;
  const { call } = await lambda((response) => {
    response.on("close", () => {
      closed = true;
    });
    controller.abort();
  });

  expect(await call({ signal: controller.signal })).toEqual({ type: "aborted" });
  await expect.poll(() => closed).toBe(true);
});
