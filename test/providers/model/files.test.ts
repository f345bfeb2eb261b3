import { expect, test } from "vitest";
import { worstCaseUsd } from "../../../lib/providers/budget/worst-case.ts";
import type { Media, Message } from "../../../lib/providers/model/request.ts";
import { frame } from "../../support/fake-provider/bedrock.ts";
import { hashOf, pdf, png } from "../../support/files.ts";
import { answering, call, fakeSaying, replyTo, SEARCH, toolHistory, WIRES } from "./calls.ts";

const [PNG, PDF] = [png(), await pdf(3)];

function media(label: string, mediaType: Media["mediaType"], content: Buffer, pages?: number): Media {
  return { label, mediaType, bytes: content.length, pages, data: content.toString("base64") };
}

const [PHOTO, INVOICE] = [media("photo", "image/png", PNG), media("the_invoice", "application/pdf", PDF, 3)];
const attaching = (...files: Media[]): Message[] => [{ role: "user", text: "Compare them.", media: files }];

function screenshot(): Message[] {
  const results = [{ id: "call_1", name: "search", text: "[image]", isError: false, images: [PHOTO] }];
  return [...toolHistory().slice(0, 2), { role: "tool", results }];
}

test.each(WIRES)("%s gets an image and a PDF in its own form, each after its label", async (wire) => {
  const fake = await fakeSaying();
  await replyTo(fake.connection(wire), { messages: attaching(PHOTO, INVOICE) });
  expect(fake.calls).toMatchObject([
    {
      prompt: "Attached as photo:Attached as the_invoice:Compare them.",
      files: [
        { mediaType: "image/png", sha256: hashOf(PNG) },
        { mediaType: "application/pdf", sha256: hashOf(PDF) },
      ],
    },
  ]);
});

test.each(WIRES)("%s gets a tool's image, whether or not tools are still on offer", async (wire) => {
  const fake = await fakeSaying();
  for (const tools of [[SEARCH], []]) await replyTo(fake.connection(wire), { messages: screenshot(), tools });
  expect(fake.calls.map(({ files }) => files.map(({ sha256 }) => sha256))).toEqual([[hashOf(PNG)], [hashOf(PNG)]]);
});

const CLAUDE = "us.anthropic.claude-sonnet-4-6";

test.each([
  [CLAUDE, 1],
  ["qwen.qwen3-vl-235b-a22b", 0],
])("Bedrock's %s gets %i images inside a tool's result, and any other after it", async (model, count) => {
  const fake = await fakeSaying();
  await replyTo(fake.connection("bedrock"), { model, messages: screenshot(), tools: [SEARCH] });
  const [{ files, body }] = fake.calls;
  expect([files.length, body.messages[2].content[0].toolResult.content.length - 1]).toEqual([1, count]);
});

test("Claude on Bedrock is sent a PDF with citations on, and its reply is the text around them", async () => {
  const deltas = [{ text: "It is " }, { citation: { title: "document-1" } }, { text: "12." }];
  const events = [
    ...deltas.map((delta, index) =>
      frame("event", "contentBlockDelta", { contentBlockIndex: Math.min(index, 1), delta }),
    ),
    frame("event", "messageStop", { stopReason: "end_turn" }),
  ];
  const { baseUrl, requests } = await answering(Buffer.concat(events), "application/vnd.amazon.eventstream");
  for (const model of [CLAUDE, "amazon.nova-pro-v1:0"]) {
    const reply = await replyTo({ type: "bedrock", apiKey: "key", baseUrl }, { model, messages: attaching(INVOICE) });
    expect(reply.text).toBe("It is 12.");
  }
  expect(requests.map((body) => JSON.stringify(body).includes('"citations":{"enabled":true}'))).toEqual([true, false]);
});

test.each([
  [1, [/JSON in words alone/]],
  [2, [/JSON in words alone/, /only the text of each PDF/]],
])("after %i refusals of citations, the schema has gone first", async (refusals, caveats) => {
  const fake = await fakeSaying();
  const error = { status: 400, message: "Citations cannot be enabled" };
  fake.respond = () => (fake.calls.length <= refusals ? { error } : "{}");
  const request = { model: CLAUDE, messages: attaching(INVOICE), responseSchema: SEARCH.inputSchema };
  const reply = await replyTo(fake.connection("bedrock"), request);
  expect(reply.caveats).toEqual(caveats.map((caveat) => expect.stringMatching(caveat)));
});

test("a model that is known not to take a kind is never called, unless its connection says that it does", async () => {
  const fake = await fakeSaying();
  const request = { model: "gpt-3.5-turbo", messages: attaching(INVOICE) };
  expect(await call(fake.connection(), request)).toMatchObject({
    code: "file_unsupported",
    message: expect.stringMatching(/^input.the_invoice is a PDF, .* pdfs: true/),
  });
  expect(fake.calls).toEqual([]);
  await replyTo({ ...fake.connection(), models: { "gpt-3.5-turbo": { pdfs: true } } }, request);
});

test.each([
  [400, "messages[2].content must be a string"],
  [500, "image input is not supported - hint: if this is unexpected, you may need to provide the mmproj"],
])("after a %i, a tool's image is left out, and an attachment fails the call by name", async (status, message) => {
  const fake = await fakeSaying();
  fake.respond = ({ files }) => (files.length > 0 ? { error: { status, message } } : "ok");
  const reply = await replyTo(fake.connection(), { messages: screenshot(), tools: [SEARCH] });
  expect(reply.caveats).toEqual(["A tool's images were left out: test-model doesn't take them."]);
  expect(fake.calls[1].toolResults[0].text).toContain("images of this result are left out");
  expect(await call(fake.connection(), { messages: attaching(PHOTO) })).toMatchObject({
    type: "refused",
    message: expect.stringContaining("The call carried input.photo (image/png, 67 B)"),
  });
});

test("garbage is collected before a call with large files", async () => {
  const garbage = new WeakRef({});
  const fake = await fakeSaying();
  await replyTo(fake.connection(), { messages: attaching({ ...INVOICE, bytes: 20 * 1024 * 1024 }) });
  expect(garbage.deref()).toBeUndefined();
});

test("the worst case counts each image and page, and not their bytes", async () => {
  const prices = { m: { inputPerMTok: 1e6, outputPerMTok: 0 } };
  const connection = { type: "openai", apiKey: "k", prices, models: { m: { imageTokens: 7000 } } } as const;
  const thousands = async (messages: Message[]) =>
    Math.floor((await worstCaseUsd(connection, { model: "m", messages, settings: {} })) / 1000);
  const heavy = { ...PHOTO, data: "A".repeat(100_000) };
  const requests = [attaching(heavy), attaching(PHOTO, INVOICE), screenshot()];
  expect(await Promise.all(requests.map(thousands))).toEqual([7, 37, 7]);
});
