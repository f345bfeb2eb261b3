import type { Page } from "playwright-core";
import { beforeEach, expect, test } from "vitest";
import { calling, finish } from "../../support/backlogs.ts";
import { GUARDED, refundOnce, useRefunds } from "../../support/requests.ts";
import { agree, box, button, flawsOf, goAhead, HOSTILE, holdPolls, loseReply, shows, useConsole } from "./browser.ts";

const { api, fake, open } = useConsole();
const { mcp, openOf, refunds, send } = await useRefunds(api);

const LONG_INTEGER = "12345678901234567891";
const keyFor = (name: string, ...scopes: string[]) => api.ok("POST", "/v1/keys", { name, scopes });
const asking = (question: string) => ({ name: "ask_person", arguments: { question } });
const main = (page: Page) => page.getByRole("main");

async function waiting(node: object = { prompt: "Go.", ...GUARDED, mayAsk: true }) {
  const run = await api.run({ nodes: { desk: node } });
  const requests = await openOf(run.id);
  return { run, requests, request: requests[0], path: `/inbox?run=${run.id}` };
}

beforeEach(async () => {
  fake.respond = refundOnce;
  for (const { runId } of await api.list("/v1/requests?state=open")) await api.cancel(runId);
});

test("a run that waits links to its request and has no Resume, and the inbox lists and counts it beside parks", async () => {
  fake.respond = () => calling(finish("awaiting_operator", { actions: ["Grant the key"] }));
  await api.run({ nodes: { parker: { prompt: "Go.", mayPark: true } } });
  fake.respond = refundOnce;
  const { run } = await waiting();
  const page = await open(`/runs/${run.id}`);
  await page.getByRole("link", { name: "desk: approve pay/refund" }).waitFor();
  await shows(page.locator(".standing"), "waiting");
  expect([await button(page, "Resume").count(), await button(page, "Cancel run").count()]).toEqual([0, 1]);
  expect(await flawsOf(page)).toEqual([]);
  await page.getByRole("link", { name: "desk: approve pay/refund" }).click();
  await page.getByRole("link", { name: "See the whole inbox" }).click();
  await expect.poll(() => page.getByRole("article").count()).toBe(2);
  await page.getByRole("link", { name: "Inbox 2" }).waitFor();

  await box(page, "Reason for rejecting").fill("Too much");
  await button(page, "Reject").dblclick();
  await shows(main(page), "desk is rejected.");
  await page.getByRole("link", { name: "Inbox 1" }).waitFor();
  expect([(await api.wait(run.id)).output, refunds()]).toEqual([expect.stringContaining("Too much"), []]);
  await page.getByRole("link", { name: "Answered" }).click();
  await shows(page.getByRole("article"), "Too much");
});

test("an approval shows every character of its arguments, and an edit is kept, never rounded, and is what is sent", async () => {
  const given = { amount: 40, note: `${HOSTILE}\u202e\u200b${"x".repeat(6000)}END` };
  fake.respond = (call) => call.toolResults[0]?.text ?? { toolCalls: [{ name: "refund", arguments: given }] };
  const { run, path } = await waiting();
  const page = await open(path, { width: 390 });
  const shown = await page.getByRole("article").locator(".code").innerText();
  expect([JSON.parse(shown), shown]).toEqual([given, expect.stringContaining("\\u202e\\u200b")]);
  expect(await page.locator("main :is(img, script)").count()).toBe(0);

  await button(page, "Edit the arguments").click();
  const editor = page.getByLabel("Arguments to use instead");
  for (const [text, problem] of [
    [`{"amount": ${LONG_INTEGER}}`, "more digits"],
    ["[1]", "must be an object"],
    ["", "must be JSON"],
  ]) {
    await editor.fill(text);
    await shows(page.getByRole("article").getByRole("status"), problem);
    expect(await button(page, "Approve").isDisabled()).toBe(true);
  }
  await editor.fill('{"amount": 15}');
  await page.reload();
  await editor.waitFor();
  expect(await flawsOf(page)).toEqual([]);
  await button(page, "Approve as edited").click();
  await shows(page.getByRole("dialog"), '"amount": 15');
  expect(mcp.calls).toEqual([]);
  await goAhead(page);
  await shows(main(page), "desk is approved.");
  await api.wait(run.id);
  expect(mcp.calls.map((call) => call.arguments)).toEqual([{ amount: 15 }]);
});

test("a form is built from its fields, refuses a number that it would round, and sends typed values", async () => {
  const output = {
    euros: { type: "integer", required: true },
    size: { type: "string", enum: ["small", "large"] },
    rush: "boolean",
    parts: { type: "array", items: "string" },
    note: "string",
  };
  const { run, path } = await waiting({ type: "person", prompt: `Price ${HOSTILE}?`, output });
  const page = await open(path, { dark: true });
  await page.getByLabel("euros").fill(LONG_INTEGER);
  await button(page, "Send the answer").click();
  await shows(page.getByRole("alert"), "more digits");
  await page.getByLabel("euros").fill("900");
  await page.getByLabel("size").selectOption("large");
  await page.getByLabel("rush").selectOption("false");
  await page.getByLabel("parts").fill("[1]");
  await button(page, "Send the answer").click();
  await shows(page.getByRole("alert"), "must be a string");
  expect(await flawsOf(page)).toEqual([]);
  await page.getByLabel("parts").fill('["brick"]');
  await button(page, "Send the answer").click();
  await shows(main(page), "desk is answered.");
  expect((await api.wait(run.id)).fields).toEqual({
    euros: 900,
    size: "large",
    rush: false,
    parts: ["brick"],
    note: null,
  });
});

test("a run key may answer a question but not approve, and a read key neither, each with the reason", async () => {
  fake.respond = () => ({ toolCalls: [asking("Which?"), { name: "refund", arguments: { amount: 1 } }] });
  const { path } = await waiting();
  const reader = await open(path, await keyFor("reader", "read"));
  await button(reader, "Send the answer").hover();
  await shows(reader.getByRole("tooltip"), "lacks the run scope");
  expect(await reader.locator("main :is(input, textarea):enabled").count()).toBe(0);

  const app = await open(path, await keyFor("app", "run"));
  await app.getByLabel("Your answer").fill("That one");
  await button(app, "Send the answer").click();
  await shows(main(app), "desk is answered.");
  for (const name of ["Approve", "Edit the arguments", "Reject"]) {
    expect(await button(app, name).isDisabled()).toBe(true);
    await button(app, name).hover();
    await shows(app.getByRole("tooltip"), 'The key "app" lacks the operator scope');
  }
});

test.each([
  ["another answer", { approved: false, reason: "No" }, "Already rejected by dana"],
  ["the same answer", { approved: true }, "Already approved by dana"],
])("the second of two people is told who gave %s, and keeps what they typed", async (_, theirs, notice) => {
  const { request, path } = await waiting();
  const page = await open(path);
  await button(page, "Approve").waitFor();
  await holdPolls(page, /\/v1\/requests/);
  await box(page, "Reason for rejecting").fill("Half a thought");
  await send(request, theirs, (await keyFor("dana", "operator")).key);
  await agree(page, "Approve");
  await shows(page.getByRole("alert"), notice);
  await page.reload();
  await shows(page.getByRole("alert"), "Half a thought");
  await button(page, "Dismiss").click();
  expect(await page.getByRole("alert").count()).toBe(0);
});

test("an approval whose reply is lost is recognised as one's own", async () => {
  const { run, request, path } = await waiting();
  const page = await open(path);
  await loseReply(page, `/v1/requests/${request.id}/answer`);
  await agree(page, "Approve");
  await shows(main(page), "desk is approved.");
  await expect.poll(() => page.getByRole("alert").count()).toBe(0);
  await api.wait(run.id);
  expect(refunds()).toEqual([40]);
});

test("of a map's items, the one that waits for a person says so", async () => {
  fake.respond = (call) => (call.prompt.includes("costly") ? refundOnce(call) : "Done.");
  const desk = { prompt: "Go.", each: "input.items", ...GUARDED };
  const run = await api.run({ inputs: { items: "array" }, nodes: { desk } }, { items: ["free", "costly"] });
  const page = await open(`/runs/${run.id}?node=desk`);
  await button(page, "item 0, completed").waitFor();
  await button(page, "item 1, waiting").click();
  await shows(main(page), "costly");
});
