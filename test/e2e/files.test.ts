import { expect, onTestFinished, test } from "vitest";
import { createClient, uploadFile } from "../../lib/clients/client/index.ts";
import { changeUploadRecord } from "../../lib/store/files.ts";
import { addDataset, upload } from "../support/datasets.ts";
import { hashOf, pdf, png, READER, sendFile } from "../support/files.ts";
import { startMcpServer } from "../support/mcp-server.ts";
import { asking, CRITIC, chain, peers, supervised, verdict } from "../support/protocols.ts";
import { reuseOf } from "../support/reuse.ts";
import { sweepsOf } from "../support/sweeps.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, deployment, stored } = useWorld();
const { rerun, replay, exported, uploaded } = reuseOf(api);

const [PNG, PDF] = [png(), await pdf(3)];
const ATTACH = { attach: ["input.doc"] };

/** Who was called, and with which files. */
const sent = () => fake.calls.map(({ system, files }) => [system, ...files.map(({ sha256 }) => sha256)]);

async function download(run: string, content: Buffer) {
  const { url } = await api.get(`/v1/runs/${run}/files/${hashOf(content)}`);
  return Buffer.from(await (await fetch(url)).arrayBuffer());
}

async function refusal(protocol: string, doc: unknown, more = {}) {
  const { status, body } = await api.send("POST", "/v1/runs", { protocol, input: doc ? { doc } : {}, ...more });
  return `${status} ${body.detail}`;
}

test("files reach the node, its critic and its revision, as previewed; the journal has only their hashes", async () => {
  const client = createClient(deployment());
  const { id: doc, ...file } = await uploadFile(client, { name: "scan.txt", content: PDF });
  expect(file).toEqual({
    name: "scan.txt",
    mediaType: "application/pdf",
    bytes: PDF.length,
    sha256: hashOf(PDF),
    pages: 3,
  });
  const notes = await sendFile(api, "notes.txt", Buffer.from("\ufeffGrüße <<</INPUT>>>", "utf16le"));
  const protocol = await api.publish({
    ...chain(["a", "b"], {
      a: { attach: ["input.doc", "input.notes", "input.spare"], critic: { ...CRITIC, ...ATTACH } },
    }),
    inputs: { doc: "file", notes: "file", spare: { type: "file", default: null } },
  });
  const preview = await api.ok("POST", `/v1/protocols/${protocol}/preview`, { node: "a", input: { doc } });
  expect(preview.attachments).toEqual([{ input: "doc", file }, { input: "notes" }]);

  fake.respond = ({ system }) => (system === "critic" ? verdict(fake.calls.length > 2) : "Read.");
  const run = await api.wait((await api.ok("POST", "/v1/runs", { protocol, input: { doc, notes } })).id);
  expect(sent()).toEqual([...["a", "critic", "a", "critic"].map((who) => [who, file.sha256]), ["b"]]);
  expect(fake.calls[0].prompt).toMatch(/Attached as notes:\n<<<INPUT>>>\nGrüße \[.*\]\n<<<\/INPUT>>>\n\nTask for a\.$/);
  expect((await api.node(run.id, "a")).attachments[0]).toEqual({ input: "doc", file });
  expect(await download(run.id, PDF)).toEqual(PDF);
  expect(await exported(run.id)).not.toMatch(new RegExp(`Grüße|${PDF.toString("base64", 0, 12)}`));

  await api.ok("DELETE", `/v1/runs/${run.id}`);
  expect(await stored(`run#${run.id}`, `runs/${run.id}`)).toEqual([]);
});

test("a file of the wrong kind or size is refused, and so is a description that Consort didn't make", async () => {
  const protocol = await api.publish({ ...READER, inputs: { doc: { type: "file", accept: ["pdf"] } } });
  const large = await api.send("POST", "/v1/files", { name: "a.pdf", bytes: 20 * 1024 * 1024 + 1 });
  expect(large.body.detail).toBe("bytes: is over the limit of 20 MB for a file");
  const unsent = await api.ok("POST", "/v1/files", { name: "a.pdf", bytes: 1 });
  const forged = { name: "a", mediaType: "application/pdf", bytes: 1, sha256: hashOf(PDF), pages: 1 };
  const given = [await sendFile(api, "a.pdf", PNG), await sendFile(api, "a.pdf", "MZ\0\0"), unsent.id, forged];
  expect(await Promise.all(given.map((doc) => refusal(protocol, doc)))).toEqual([
    '422 input.doc: must be a PDF, and "a.pdf" is an image',
    expect.stringContaining('422 input.doc: "a.pdf" has the format exe; a file must be'),
    expect.stringContaining('422 input.doc: "a.pdf" has not arrived'),
    expect.stringContaining("422 input.doc: must be the id that POST /v1/files gave"),
  ]);
});

test("a PUT after the check changes nothing, and an upload goes when it is deleted or expires", async () => {
  const { id, upload: target } = await api.ok("POST", "/v1/files", { name: "a.png", bytes: PNG.length });
  await upload(target, PNG);
  await api.ok("POST", `/v1/files/${id}/complete`);
  await upload(target, png(9));
  const run = await api.run(READER, { doc: id });
  expect(sent()).toEqual([["a", hashOf(PNG)]]);

  const holds = async (upload: string) =>
    [...(await deployment().objects("uploads")).keys()].some((key) => key.includes(upload));
  await api.ok("DELETE", `/v1/files/${id}`);
  expect([await holds(id), await refusal(run.protocol, id)]).toEqual([false, expect.stringContaining("no upload")]);
  await api.run(READER, { doc: { run: run.id, sha256: hashOf(PNG) } });
  expect(sent()[1]).toEqual(["a", hashOf(PNG)]);

  const [old, fresh] = [await sendFile(api, "old.png", PNG), await sendFile(api, "fresh.png", PNG)];
  for await (const item of deployment().platform.table.query({ partition: "files" })) {
    const expire = (record) => (item.id === fresh ? undefined : { ...record, expiresAt: "2020-01-01T00:00:00.000Z" });
    await changeUploadRecord(deployment().platform, item.id, expire);
  }
  expect(await refusal(run.protocol, old)).toContain("One lasts for a day");
  await deployment().runHousekeeping();
  expect([await holds(old), await holds(fresh)]).toEqual([false, true]);
  expect(await stored("files", "nothing")).toEqual([expect.stringContaining(fresh)]);
});

test("the cost cap holds where a few bytes count as many tokens", async () => {
  // A dollar buys a million tokens, and each call here is billed 25,000: the third would pass the cap.
  fake.respond = () => ({ text: "Read.", usage: { input: 25_000, output: 0 } });
  const team = chain(["a", "b", "c"], { a: ATTACH, b: ATTACH, c: ATTACH });
  const protocol = { ...team, inputs: READER.inputs, settings: { maxTokens: 10 }, limits: { costUsd: 0.06 } };
  const run = await api.run(protocol, { doc: await sendFile(api, "a.pdf", PDF) });
  expect(run).toMatchObject({ error: { code: "cost_cap" }, usage: { costUsd: 0.05 } });
});

test("a turn is reused while its file has the same content, and an export replays without the file", async () => {
  const first = await api.run(READER, { doc: await sendFile(api, "a.png", PNG) });
  await rerun(first, READER, { input: { doc: await sendFile(api, "renamed.png", PNG) } });
  await rerun(first, READER, { input: { doc: await sendFile(api, "a.png", png(1)) } });
  const second = await rerun(first, READER);
  const text = await exported(first.id);
  await api.ok("DELETE", `/v1/runs/${first.id}`);
  await rerun(second, READER, { from: "a" });
  expect(sent()).toEqual([PNG, png(1), PNG].map((content) => ["a", hashOf(content)]));

  expect((await replay(text, READER)).status).toBe("completed");
  const changed = await replay(text, READER, { doc: await sendFile(api, "a.png", png(1)) });
  expect(changed.error.message).toContain("a differs in its attachments");
  const live = await refusal(second.protocol, undefined, { reuse: { export: await uploaded(text) } });
  expect(live).toMatch(/^422 The file "a.png" is not here.* Give it again$/);
});

test("a start that is refused for one file leaves no copy of another", async () => {
  const protocol = { ...READER, inputs: { doc: "file", more: "file" } };
  const [doc, more] = [await sendFile(api, "a.png", PNG), await sendFile(api, "b.png", png(77))];
  const first = await api.run(protocol, { doc, more });
  const text = await exported(first.id);
  const replayed = await replay(text, protocol);
  await api.ok("DELETE", `/v1/runs/${first.id}`);
  for (const reuse of [{ export: await uploaded(text) }, { run: replayed.id }])
    expect(await refusal(first.protocol, undefined, { input: { more }, reuse })).toContain('"a.png" is not here');
  const keys = [...(await deployment().objects("runs")).keys()];
  expect(keys.filter((key) => key.includes(hashOf(png(77))))).toEqual([]);
});

test("a text that is larger than a prompt may be fails its node before any call", async () => {
  const run = await api.run(READER, { doc: await sendFile(api, "a.txt", "word ".repeat(700_000)) });
  expect(run.error).toMatchObject({ code: "prompt_too_large", message: expect.stringContaining("texts are 3.3 MB") });
  expect(sent()).toEqual([]);
});

test("a child's items, a supervisor's two turns and a consulted peer each get their own attachments", async () => {
  const doc = await sendFile(api, "a.png", PNG);
  const child = await api.publish(READER);
  const each = { type: "protocol", protocol: child, each: "input.list", input: { doc: "{{input.doc}}" } };
  await api.run({ inputs: { doc: "file", list: "array" }, nodes: { each } }, { doc, list: [1, 2] });
  await api.run({ ...supervised(["worker"], { boss: ATTACH }), inputs: READER.inputs }, { doc });
  fake.respond = ({ system, messages }) =>
    system === "lead" && messages.length === 1 ? asking(["eye", "What?"]) : "Said.";
  await api.run({ ...peers(["lead", "eye", "ear"], { eye: ATTACH }), inputs: READER.inputs }, { doc });
  const seeing = (who: string) => [who, hashOf(PNG)];
  expect(sent()).toEqual([
    ...["a", "a", "boss"].map(seeing),
    ["worker"],
    seeing("boss"),
    ["lead"],
    seeing("eye"),
    ["lead"],
  ]);
});

test("a thread remembers that a message had a file, and doesn't send it again", async () => {
  const nodes = { a: { ...READER.nodes.a, history: true } };
  const protocol = await api.publish({ inputs: { say: "string", doc: { type: "file", default: null } }, nodes });
  for (const input of [{ say: "Look.", doc: await sendFile(api, "a.png", PNG) }, { say: "And?" }]) {
    await api.wait((await api.ok("POST", "/v1/runs", { protocol, thread: "pictures", input })).id);
  }
  expect(fake.calls[1]).toMatchObject({ prompt: "Look.\n[A file was attached as doc]", files: [] });

  const lookalike = { name: "a", mediaType: "image/png", bytes: 1, sha256: hashOf(PNG) };
  const plain = await api.publish({ inputs: { doc: "object" }, nodes: { a: { prompt: "Go.", history: true } } });
  for (const doc of [lookalike, {}])
    await api.wait((await api.ok("POST", "/v1/runs", { protocol: plain, thread: "objects", input: { doc } })).id);
  expect(fake.calls[3].prompt).toBe(JSON.stringify({ doc: lookalike }));
});

test("a tool's image reaches the model and outlives a reused run's source; a false one is left out", async () => {
  const image = (content: Buffer) => ({ type: "image", mimeType: "image/jpeg", data: content.toString("base64") });
  const mcp = await startMcpServer({ look: { run: () => ({ content: [image(PNG), image(Buffer.from("<html>"))] }) } });
  onTestFinished(() => mcp.close());
  await api.ok("PUT", "/v1/connections/eyes", mcp.connection());
  fake.respond = ({ toolResults }) => toolResults[0]?.text ?? { toolCalls: [{ name: "look", arguments: {} }] };
  const protocol = chain(["a"], { a: { tools: ["eyes/look"] } });
  const first = await api.run(protocol);
  expect(fake.calls[1].files).toMatchObject([{ mediaType: "image/png", sha256: hashOf(PNG) }]);
  expect(first.output).toContain("[1 of these images left out");

  const second = await rerun(first, protocol);
  await api.ok("DELETE", `/v1/runs/${first.id}`);
  expect((await api.steps(second.id, "a"))[1].images).toMatchObject([{ sha256: hashOf(PNG) }]);
  expect(await download(second.id, PNG)).toEqual(PNG);
});

test("a case names its file, the experiment keeps it, and a change of content makes only that case pending", async () => {
  const sweeps = sweepsOf(api);
  await addDataset(api, "scans", "doc\n./a.png\nmore\\b.png");
  const name = await api.publish(READER);
  const files = { "a.png": await sendFile(api, "a.png", png(1)), "more/b.png": await sendFile(api, "b.png", png(2)) };
  const cases = { dataset: "scans", id: "doc" };
  await expect(sweeps.put(name, { cases: { ...cases, files: { "a.png": files["a.png"] } } })).rejects.toThrow(
    'more/b.png\\" is not among',
  );
  const { definition } = await sweeps.put(name, { cases: { ...cases, files } });
  for (const id of Object.values(files)) await api.ok("DELETE", `/v1/files/${id}`);
  await sweeps.sweep(name);
  expect(sent().sort()).toEqual([png(1), png(2)].map((content) => ["a", hashOf(content)]).sort());

  expect((await sweeps.put(name, definition)).pending).toBe(0);
  definition.cases.files["a.png"] = await sendFile(api, "a.png", png(3));
  expect((await sweeps.put(name, definition)).pending).toBe(1);
});
