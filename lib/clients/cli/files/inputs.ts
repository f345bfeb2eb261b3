import type { Command } from "commander";
import { valueAt } from "../../../base/json.ts";
import { readDocument } from "../../../protocol/document.ts";
import { inputSchema } from "../../../protocol/fields.ts";
import { type Pairs, pairs } from "../arguments.ts";
import { invalid, type LocatedProblem, usageFailure } from "../failure.ts";
import { type LocalFile, readLocalFile } from "./local-file.ts";
import { readTextFile } from "./text-file.ts";

export type InputOptions = { input?: Pairs; inputFile?: Pairs };

export function withInputOptions(command: Command): Command {
  return command
    .option("--input <name=value>", "give an input; repeatable", pairs("="))
    .option("--input-file <name=path>", "give a file input, or any other from a UTF-8 file; repeatable", pairs("="));
}

/** The value of a `file` input is a `LocalFile`, which `withInputSent` uploads. */
export async function readInputs(protocol: unknown, options: InputOptions): Promise<Record<string, unknown>> {
  const texts = new Map(options.input);
  const files = new Map<string, LocalFile>();
  for (const [name, path] of options.inputFile ?? []) {
    if (texts.has(name)) throw usageFailure(`"${name}" is given by both --input and --input-file`);
    if (typeOf(protocol, name) === "file") files.set(name, await readLocalFile(path));
    else texts.set(name, await readTextFile(path));
  }
  return Object.fromEntries([...[...texts].map(([name, text]) => [name, inputValue(protocol, name, text)]), ...files]);
}

/** A file is known by its type alone, so that a slip elsewhere in its declaration is what gets reported. */
function typeOf(protocol: unknown, name: string): string {
  const declared = valueAt(protocol, ["inputs", name]);
  return valueAt(declared, ["type"]) === "file" ? "file" : (inputSchema.safeParse(declared).data?.type ?? "string");
}

export function inputValue(protocol: unknown, name: string, text: string): unknown {
  const type = typeOf(protocol, name);
  if (type === "file") throw usageFailure(`"${name}" is a file, so give it as --input-file ${name}=PATH`);
  return typedValue(type, text, (message) => invalid([traceInput({ path: `input.${name}`, message })]));
}

/** A string stays exactly as typed. Any other type is read as YAML or JSON, and the API says if it doesn't fit. */
export function typedValue(type: string, text: string, refuse: (message: string) => Error): unknown {
  if (type === "string") return text;
  const document = readDocument(text);
  if (!document.ok) throw refuse(document.problems[0]?.message ?? "can't be read");
  const { value } = document;
  const [isRounded] = document.rounded();
  if (isRounded) throw refuse("is too large to be kept exactly; declare it as a string");
  if (typeof value === "number" && !Number.isFinite(value)) throw refuse("must be a finite number");
  return value;
}

/** Names the flag behind a problem in a run's input. */
export function traceInput(problem: LocatedProblem): LocatedProblem {
  const name = /^input\.(.+)/s.exec(problem.path)?.[1];
  return name === undefined ? problem : { ...problem, flag: `--input ${name}` };
}
