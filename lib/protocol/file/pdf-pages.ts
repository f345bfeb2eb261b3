import { decodePDFRawStream, PDFContext, PDFDocument } from "pdf-lib";

/** The library inflates a PDF's streams of objects without limit, and 20 MB can inflate to 20 GB. */
const MAX_INFLATED_BYTES = 128 * 1024 * 1024;

const DAMAGED = "is a PDF that can't be read; it may be damaged or cut short";

let bytesLeft = 0;
let previous: Promise<unknown> = Promise.resolve();

// Every decoder grows its buffer through this one method, of a class that the library doesn't export.
const sample = PDFContext.create().flateStream("");
const decoders: { ensureBuffer(this: { buffer: Uint8Array }, size: number): Uint8Array } = Object.getPrototypeOf(
  Object.getPrototypeOf(decodePDFRawStream(sample)),
);
const { ensureBuffer } = decoders;
decoders.ensureBuffer = function (size) {
  if (size > this.buffer.length) bytesLeft -= size;
  if (bytesLeft < 0) throw new Error("The PDF inflates too far");
  return ensureBuffer.call(this, size);
};

/** The number of pages, or why there is none. The cost cap rests on it, so a PDF that can't be counted is refused. */
export function pdfPages(bytes: Uint8Array): Promise<number | string> {
  // One at a time, as they share the allowance.
  const counted = previous.then(() => countPages(bytes)).catch(() => DAMAGED);
  previous = counted;
  return counted;
}

async function countPages(bytes: Uint8Array): Promise<number | string> {
  bytesLeft = MAX_INFLATED_BYTES;
  const document = await PDFDocument.load(bytes, { ignoreEncryption: true, updateMetadata: false });
  if (document.isEncrypted) return "is an encrypted PDF; save a copy without its password or restrictions";
  if (bytesLeft < 0) return "is a PDF whose structure is too large to read";
  const found = document.getPageCount();
  // A reader may trust the declared count over the pages that it finds.
  const pages = Math.max(found, document.catalog.Pages().Count().asNumber());
  return found > 0 && Number.isSafeInteger(pages) ? pages : DAMAGED;
}
