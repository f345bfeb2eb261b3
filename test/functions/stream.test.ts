import { Writable } from "node:stream";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { streamHandler } from "../../functions/stream/handler.ts";
import { baseUrlOf, httpEventOf } from "../../functions/stream/rest-event.ts";
import { lambdaContext } from "../../lib/hosts/local/context.ts";
import { latch } from "../support/latch.ts";

const restEvent = (path: string, proxy?: string) => ({
  httpMethod: "GET",
  multiValueHeaders: null,
  multiValueQueryStringParameters: null,
  pathParameters: proxy ? { proxy } : null,
  body: null,
  requestContext: { domainName: "api.example.com", path, identity: {} },
});

test.each([
  ["a stage", "/live/v1/runs", "v1/runs", "/live"],
  ["a stage's root", "/live/", undefined, "/live"],
  ["a path that repeats the stage's name", "/live/a2a/live/", "a2a/live", "/live"],
  ["a custom domain", "/v1/runs", "v1/runs", ""],
  ["a custom domain's base path", "/agents/v1/v1/runs/a%2Fb", "v1/runs/a%2Fb", "/agents/v1"],
])("under %s, the base URL and the route's path make up what was called", (_, path, proxy, root) => {
  expect(baseUrlOf(restEvent(path, proxy))).toBe(`https://api.example.com${root}`);
  expect(httpEventOf(restEvent(path, proxy)).rawPath).toBe(`/${proxy ?? ""}`);
});

beforeEach(() => void vi.stubGlobal("awslambda", { HttpResponseStream: { from: (stream) => stream } }));
afterEach(() => {
  vi.unstubAllGlobals();
  vi.useRealTimers();
});

/** Serves a route that ignores its signal and its deadline, to a client that reads nothing after the first chunk. */
function serve(source: UnderlyingDefaultSource) {
  const [stalled, log] = [latch(), { info: vi.fn() }];
  const response = new Writable({
    highWaterMark: 1,
    write: (chunk, _, done) => (chunk.length ? stalled.open() : done()),
  });
  const handler = streamHandler(async () => ({ stream: new ReadableStream(source) }), log);
  const handled = handler(restEvent("/live/mcp", "mcp"), response, lambdaContext("stream"));
  return { response, stalled: stalled.opened, handled, logged: () => log.info.mock.calls[0][1] };
}

test.each([
  ["client left", (response: Writable) => response.destroy()],
  ["client left", (response: Writable) => response.emit("error", new Error("EPIPE"))],
  ["deadline", () => vi.advanceTimersByTime(846_000)],
])("an endless stream is read no faster than it is sent, and then cancelled: %s (%#)", async (cutShort, end) => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const source = { pull: vi.fn((controller) => controller.enqueue(new Uint8Array(9))), cancel: vi.fn() };
  const { response, stalled, handled, logged } = serve(source);
  await stalled;
  await new Promise(setImmediate);
  end(response);
  await handled;

  expect(source.cancel).toHaveBeenCalledOnce();
  expect(source.pull.mock.calls.length).toBeLessThanOrEqual(3);
  expect(logged()).toMatchObject({ path: "/mcp", cutShort });
});

test.each([
  ["text/event-stream", 840],
  ["application/json", 270],
])("a route that is to answer with %s has %i s, which the gateway's limits allow", async (accept, seconds) => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const api = vi.fn(async () => ({}));
  const event = { ...restEvent("/live/mcp", "mcp"), multiValueHeaders: { Accept: [accept] } };
  const response = new Writable({ write: (_chunk, _encoding, done) => done() });
  await streamHandler(api, { info() {} })(event, response, lambdaContext("stream"));
  expect(api.mock.calls[0][2].deadline - Date.now()).toBe(seconds * 1000);
});

test("a stream that fails is the function's error, and is not ended as if it were whole", async () => {
  const { response, handled } = serve({ pull: (controller) => controller.error(new Error("The table is down")) });
  await expect(handled).rejects.toThrow("The table is down");
  expect(response.writableEnded).toBe(false);
});
