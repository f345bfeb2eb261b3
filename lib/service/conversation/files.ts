import { fileNameSchema } from "../../base/file-schema.ts";
import { type FileInfo, KIND_NOUNS, kindOfFile } from "../../base/files.ts";
import { quote } from "../../base/phrases.ts";
import { Refusal } from "../../base/refusal.ts";
import type { Storage } from "../../platform/platform.ts";
import { mismatch } from "../../protocol/fields.ts";
import { HeldFile } from "../../protocol/file/held.ts";
import { inspectFile } from "../../protocol/file/inspect.ts";
import { beginFile, deleteFile } from "../../protocol/file/uploads.ts";
import type { Protocol } from "../../protocol/schema.ts";
import { putFile, uploadFolder } from "../../store/files.ts";

/** A file that came inside a message. */
export type InlineFile = { name: unknown; base64: string };

type Placed = { input: string; file: FileInfo; content: Buffer };

/** A part of a message that the protocol can't take. */
export class UnusablePart extends Refusal {
  constructor(message: string) {
    super("invalid", message, [{ path: "", message }]);
  }
}

/** Each repeat of a message has another upload, so a request's hash must see only the file. */
class SentFile extends HeldFile {
  toJSON(): FileInfo {
    return this.file;
  }
}

/** Gives each file the first free input that accepts it, required ones first. */
async function place({ name, inputs }: Protocol, given: object, files: InlineFile[]): Promise<Placed[]> {
  const free = Object.entries(inputs)
    .filter(([key, { type }]) => type === "file" && !Object.hasOwn(given, key))
    .sort(([, a], [, b]) => Number(a.default !== undefined) - Number(b.default !== undefined));
  const placed: Placed[] = [];
  for (const [index, { name: called, base64 }] of files.entries()) {
    const fileName = fileNameSchema.safeParse(called).data ?? `file ${index + 1}`;
    // Decoding passes over what isn't base64.
    if (!/^[\w+/\s-]*={0,2}$/.test(base64.trimEnd())) throw new UnusablePart(`${quote(fileName)} is not in base64`);
    const content = Buffer.from(base64, "base64");
    const file = await inspectFile(fileName, content);
    if (typeof file === "string") throw new UnusablePart(`${quote(fileName)} ${file}`);
    const at = free.findIndex(([, input]) => mismatch(input, file) === undefined);
    const [input] = free[at] ?? [];
    if (input === undefined)
      throw new UnusablePart(
        `${name} has no input left for ${quote(fileName)}, which is ${KIND_NOUNS[kindOfFile(file)]}`,
      );
    free.splice(at, 1);
    placed.push({ input, file, content });
  }
  return placed;
}

/** Calls `use` with the files as a run's inputs. They are uploads until it returns, by when a run has its own copies. */
export async function withFiles<T>(
  storage: Storage,
  protocol: Protocol,
  { input, files }: { input: object; files: InlineFile[] },
  use: (inputs: Record<string, HeldFile>) => Promise<T>,
): Promise<T> {
  const uploads: string[] = [];
  const held: [string, HeldFile][] = [];
  try {
    for (const { input: name, file, content } of await place(protocol, input, files)) {
      const { id } = await beginFile(storage, file);
      uploads.push(id);
      await putFile(storage, uploadFolder(id), file, content);
      held.push([name, new SentFile(file, uploadFolder(id))]);
    }
    return await use(Object.fromEntries(held));
  } finally {
    // One that is left expires like any upload.
    await Promise.allSettled(uploads.map((id) => deleteFile(storage, id)));
  }
}
