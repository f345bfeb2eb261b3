import { isFile } from "../base/files.ts";
import { valueAt } from "../base/json.ts";

// How a run's input and a thread's message stand for each other.

/** A single text is the message itself. Anything else is shown as JSON. A file is only named, on a line of its own. */
export function messageOf({ protocol, input }: { protocol: unknown; input: Record<string, unknown> }): string {
  const isFileInput = (name: string): boolean => valueAt(protocol, ["inputs", name, "type"]) === "file";
  const attached = Object.keys(input).filter((name) => isFileInput(name) && isFile(input[name]));
  const files = attached.map((name) => `[A file was attached as ${name}]`);
  const rest = Object.entries(input).filter(([name]) => !attached.includes(name));
  const [only, ...others] = rest.map(([, value]) => value).filter((value) => value !== null);
  if (only === undefined && files.length > 0) return files.join("\n");
  const text = typeof only === "string" && others.length === 0 ? only : JSON.stringify(Object.fromEntries(rest));
  return [text, ...files].join("\n");
}

/** Of a protocol's free-text inputs, the one that takes a chat's messages: the only one, or the only required one. */
export function messageInput(texts: { name: string; isRequired: boolean }[]): string | undefined {
  const candidates = texts.length === 1 ? texts : texts.filter(({ isRequired }) => isRequired);
  return candidates.length === 1 ? candidates[0]?.name : undefined;
}

/** A run's output or, if its last node gave only fields, those. */
export function answerOf(output: string, fields: object): string {
  return output === "" && Object.keys(fields).length > 0 ? JSON.stringify(fields) : output;
}
