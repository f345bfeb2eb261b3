import { expect, test } from "vitest";
import { worstCaseUsd } from "../../../lib/providers/budget/worst-case.ts";
import type { Media, Message } from "../../../lib/providers/model/request.ts";
import { hashOf, pdf, png } from "../../support/files.ts";
import { call, fakeSaying, replyTo, SEARCH, toolHistory, WIRES } from "./calls.ts";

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

test("the worst case counts each image and page, and not their bytes", async () => {
  const prices = { m: { inputPerMTok: 1e6, outputPerMTok: 0 } };
  const connection = { type: "openai", apiKey: "k", prices, models: { m: { imageTokens: 7000 } } } as const;
  const thousands = async (messages: Message[]) =>
    Math.floor((await worstCaseUsd(connection, { model: "m", messages, settings: {} })) / 1000);
  const heavy = { ...PHOTO, data: "A".repeat(100_000) };
  const requests = [attaching(heavy), attaching(PHOTO, INVOICE), screenshot()];
  expect(await Promise.all(requests.map(thousands))).toEqual([7, 37, 7]);
});
