import { expect, test } from "vitest";
import { mcpServer } from "../providers/tool/servers.ts";
import { fastForward, LIMIT_SECONDS, useWorldWithClock } from "../support/clock.ts";
import { latch } from "../support/latch.ts";
import type { McpTool } from "../support/mcp-server.ts";
import { asking, CRITIC, chain, peers, supervised, verdict } from "../support/protocols.ts";

const { api, fake, stored } = useWorldWithClock();
const TOOLS = { tools: ["browser/*"] };
const use = (name: string, args = {}) => ({ toolCalls: [{ name, arguments: args }] });
const OPEN = use("open", { page: "home" });

/** A server that keeps one open page for each session. */
async function addBrowser(more: Record<string, McpTool> = {}) {
  const pages = new Map<string | undefined, unknown>();
  const tools: Record<string, McpTool> = {
    open: { run: ({ page }, session) => `Opened ${pages.set(session, page).get(session)}` },
    look: { readOnly: true, run: (_, session) => `At ${pages.get(session) ?? "no page"}` },
    ...more,
  };
  const mcp = await mcpServer(tools, { style: "stateful" });
  await api.ok("PUT", "/v1/connections/browser", mcp.connection());
  return Object.assign(mcp, {
    sessionsUsed: () => new Set(mcp.calls.map((call) => call.headers["mcp-session-id"])).size,
  });
}

/** Each caller gets its replies in order, and after them repeats its last tool result. */
function script(replies: Record<string, unknown[]>) {
  fake.respond = ({ system, toolResults }) => {
    const reply = replies[system]?.shift() ?? toolResults.at(-1)?.text ?? "Done";
    return typeof reply === "function" ? reply() : reply;
  };
}

test("a page stays open through a wait and a critic's review, and the session ends with the turn", async () => {
  const mcp = await addBrowser();
  script({
    a: [OPEN, { error: { status: 503, retryAfter: 1 } }, "Opened", use("look")],
    critic: [verdict(false, "Look at it."), verdict(true)],
  });

  expect((await api.run(chain(["a"], { a: { ...TOOLS, critic: CRITIC } }))).output).toBe("At home");
  expect([mcp.sessionsUsed(), mcp.openSessions()]).toEqual([1, 0]);
});

test("an asker keeps its session while a peer answers in another", async () => {
  const mcp = await addBrowser();
  script({ a: [OPEN, asking(["b", "Where?"]), use("look")], b: [use("look")] });

  expect((await api.run(peers(["a", "b"], { a: TOOLS, b: TOOLS }))).output).toBe("At home");
  expect(fake.calls.at(-1).toolResults[1].text).toContain("At no page");
  expect([mcp.sessionsUsed(), mcp.openSessions()]).toEqual([2, 0]);
});

test("parallel workers never share a session", async () => {
  const mcp = await addBrowser();
  script({ x: [use("open", { page: "x" }), use("look")], y: [use("open", { page: "y" }), use("look")] });
  const { id } = await api.run(supervised(["x", "y"], { x: TOOLS, y: TOOLS }));

  expect([(await api.node(id, "x")).output, (await api.node(id, "y")).output]).toEqual(["At x", "At y"]);
  expect([mcp.sessionsUsed(), mcp.openSessions()]).toEqual([2, 0]);
});

test("calls in flight together share one session, and each has its own answer and its own byte limit", async () => {
  const all = latch();
  const fill = async ({ letter }) => {
    if (mcp.calls.length === 4) all.open();
    await all.opened;
    return letter.repeat(4 * 1024 * 1024);
  };
  const mcp = await addBrowser({ fill: { run: fill } });
  script({ a: [{ toolCalls: [..."wxyz"].map((letter) => ({ name: "fill", arguments: { letter } })) }, "Done"] });
  await api.run(chain(["a"], { a: { ...TOOLS, timeoutSeconds: 60 } }));

  expect(fake.calls[1].toolResults.map(({ text }) => text.slice(0, 2))).toEqual(["ww", "xx", "yy", "zz"]);
  expect([mcp.sessionsUsed(), mcp.openSessions()]).toEqual([1, 0]);
});

test("when the server forgets the session, the model is told, and only a repeatable call is sent again", async () => {
  const mcp = await addBrowser();
  const afterRestart = () => {
    mcp.forgetSessions();
    return { toolCalls: [...use("open", { page: "next" }).toolCalls, ...use("look").toolCalls] };
  };
  script({ a: [OPEN, afterRestart, OPEN, use("look")] });
  await api.run(chain(["a"], { a: TOOLS }));

  expect(fake.calls.at(-1).toolResults.map(({ text }) => text)).toEqual([
    "Opened home",
    expect.stringMatching(/was not run\. The session .* was lost/),
    expect.stringMatching(/^\[The session .* was lost.*\]\nAt no page$/),
    "Opened home",
    "At home",
  ]);
  expect(mcp.calls.map(({ tool }) => tool)).toEqual(["open", "look", "open", "look"]);
  expect([mcp.sessionsUsed(), mcp.openSessions()]).toEqual([2, 0]);
});

test("a failure ends the session, and after a resume the model is told so", async () => {
  const mcp = await addBrowser();
  script({ a: [OPEN, { error: { status: 400 } }, use("look")] });
  const run = await api.run(chain(["a"], { a: TOOLS }));

  expect([run.status, mcp.openSessions()]).toEqual(["failed", 0]);
  expect((await api.resume(run.id)).output).toMatch(/was lost.*\nAt no page/);
});

test("a pause keeps the session, in a record of format 2", async () => {
  await addBrowser();
  script({ a: [OPEN, { error: { status: 401 } }, use("look")] });
  const run = await api.run(chain(["a"], { a: TOOLS }));
  const record = (await stored(`run#${run.id}`, `runs/${run.id}`)).find((text) => text.includes("session#a#browser"));

  expect([run.status, JSON.parse(record).format]).toEqual(["paused", 2]);
  expect((await api.resume(run.id)).output).toBe("At home");
});

test("a session's id is not sent to the server that the connection names after a change", async () => {
  await addBrowser();
  script({ a: [OPEN, { error: { status: 401 } }, use("look")] });
  const run = await api.run(chain(["a"], { a: TOOLS }));
  const other = await mcpServer({ look: { run: () => "Elsewhere" } }, { style: "modern" });
  await api.ok("PUT", "/v1/connections/browser", other.connection());

  expect((await api.resume(run.id)).output).toMatch(/was lost.*\nElsewhere/);
  expect(other.calls[0].headers).not.toHaveProperty("mcp-session-id");
});

test.each([
  ["in a call", { hang: true }, () => true],
  ["in a wait", { error: { status: 503, retryAfter: LIMIT_SECONDS } }, (run) => JSON.stringify(run).includes("503")],
  ["in a pause", { error: { status: 401 } }, (run) => run.status === "paused"],
])("a cancel %s ends the sessions of a peer and of its asker", async (_name, reply, isThere) => {
  const mcp = await addBrowser();
  script({ a: [OPEN, asking(["b", "Where?"])], b: [OPEN, reply, { hang: true }] });
  const id = await api.start(peers(["a", "b"], { a: TOOLS, b: TOOLS }));
  await expect.poll(async () => fake.calls.length >= 4 && isThere(await api.get(`/v1/runs/${id}`))).toBeTruthy();
  expect(mcp.openSessions()).toBe(2);

  await api.cancel(id);
  await fastForward(expect.poll(mcp.openSessions).toBe(0));
});
