import { deflateSync } from "node:zlib";
import { PDFDocument } from "pdf-lib";
import { expect, test, vi } from "vitest";
import { inspectFile } from "../../lib/protocol/file/inspect.ts";
import { validateProtocol } from "../../lib/protocol/validate.ts";
import { pdf, png, READER } from "../support/files.ts";
import { protocolOf } from "./drafts.ts";

async function encrypted() {
  const document = await PDFDocument.load(await pdf());
  document.context.trailerInfo.Encrypt = document.context.register(document.context.obj({ Filter: "Standard" }));
  return Buffer.from(await document.save({ useObjectStreams: false }));
}

function inflating() {
  const zeros = deflateSync(Buffer.alloc(150 * 1024 * 1024), { level: 1 });
  const head = `%PDF-1.7\n1 0 obj\n<< /Type /ObjStm /N 1 /First 4 /Filter /FlateDecode /Length ${zeros.length} >>\nstream\n`;
  return Buffer.concat([Buffer.from(head), zeros, Buffer.from("\nendstream\nendobj\n")]);
}

test.each([
  ["a PNG", png, { mediaType: "image/png", bytes: 67 }],
  ["a PDF", () => pdf(3), { mediaType: "application/pdf", pages: 3 }],
  ["text that begins as a bitmap does", () => "BMW, GIF and MZ", { mediaType: "text/plain" }],
  ["text from Windows", () => Buffer.from("\ufeffGrüße\r\n", "utf16le"), { mediaType: "text/plain" }],
  ["an SVG", () => '<?xml version="1.0"?><svg/>', { mediaType: "text/plain" }],
])("%s is known by its bytes, whatever its name", async (_, make, facts) => {
  expect(await inspectFile("a.docx", Buffer.from(await make()))).toMatchObject(facts);
});

test.each([
  ["an archive", () => Buffer.from("1f8b0800000000000003", "hex"), "has the format gz; a file must be"],
  ["Latin-1", () => Buffer.from("Grüße", "latin1"), "Save text as UTF-8"],
  ["white space", () => " \n", "is blank"],
  ["half a PDF", async () => (await pdf()).subarray(0, 100), "damaged or cut short"],
  ["an encrypted PDF", encrypted, "is an encrypted PDF"],
  ["a PDF that inflates to 150 MB", inflating, "too large to read"],
])("%s is refused", async (_, make, message) => {
  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  expect(await inspectFile("a.png", Buffer.from(await make())).finally(() => warn.mockRestore())).toContain(message);
});

const child = { revision: 1, protocol: protocolOf({ ...READER, model: "fake/model" }) };
const CONTEXT = {
  modelConnections: new Set(["fake"]),
  toolConnections: new Set<string>(),
  datasets: new Map(),
  protocols: new Map([["child@live", child]]),
};
const calling = (doc: unknown) => ({ type: "protocol", protocol: "child", input: { doc } });
const FORGED = { name: "a", mediaType: "application/pdf", bytes: 1, sha256: "0".repeat(64), pages: 1 };

test.each([
  [{ attach: ["input.doc"], when: { "input.doc.pages": { below: 5 } } }, undefined],
  [{ prompt: "{{input.doc.name}}" }, undefined],
  [calling("{{input.doc}}"), undefined],
  [{ attach: ["doc"], prompt: "Go." }, "nodes.a.attach.0: must be input.<name>"],
  [{ attach: ["input.other"] }, "nodes.a.attach.0: must name a file, and input.other has the type object"],
  [{ prompt: "Go.", critic: { attach: ["input.dog"] } }, 'nodes.a.critic.attach.0: the protocol has no input "dog"'],
  [{ prompt: "{{input.doc}}" }, "nodes.a.prompt: input.doc is a file, which a prompt can't hold"],
  [{ prompt: { file: "a.md" } }, "nodes.a.prompt: must be a string; only the CLI reads"],
  [{ prompt: "Go.", output: { made: "file" } }, "nodes.a.output.made: "],
  [calling("{{input.other}}"), "nodes.a.input.doc: is a file, so it must be one of this protocol's own"],
  [calling(FORGED), "nodes.a.input.doc: is a file, so it must be one of this protocol's own"],
])("the node %j has the problem %s", (a, problem) => {
  const document = { name: "p", model: "fake/model", inputs: { doc: "file", other: "object" }, nodes: { a } };
  const lines = validateProtocol(document, CONTEXT).problems.map(({ path, message }) => `${path}: ${message}`);
  expect(lines).toEqual(problem ? [expect.stringContaining(problem)] : []);
});
