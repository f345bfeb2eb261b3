import { realpath } from "node:fs/promises";
import { dirname, extname, isAbsolute, join, parse, relative, sep } from "node:path";
import { isObject, valueAt } from "../../../base/json.ts";
import { pathOf } from "../../../base/problem.ts";
import { Failure, invalid, type LocatedProblem, refusal, type Trace } from "../failure.ts";
import { type DocumentFile, readDocumentFile } from "./document-file.ts";
import { readTextFile, unreadable } from "./text-file.ts";

// A protocol may keep its prompts and code in files beside it. They are put inline here, so a backend, a revision's
// hash and a fingerprint see only the text.

type Values = Record<string, unknown>;

/** `holder[key]` is to be the text of `file`, which the document names at `path`. */
type Inclusion = { holder: Values; key: string; file: unknown; path: string[] };

const TEXT_PATH = /\.(prompt|system|code)$/;

/** The path that `{ file: … }` names; undefined for any other value. */
export function namedFile(value: unknown): unknown {
  return isObject(value) && Object.keys(value).join() === "file" ? value.file : undefined;
}

/**
 * A path that a document gives, from that document's folder. It must lead into that folder or the working one, so that
 * somebody else's protocol can't send just any file of this machine.
 */
export async function besideDocument(document: string, given: unknown): Promise<string> {
  if (typeof given !== "string" || given.trim() === "") throw refusal(400, "must be a path, such as ./writer.md");
  const path = isAbsolute(given) ? given : join(dirname(document), given.replaceAll("\\", "/"));
  const real = await realpath(path).catch((error: unknown) => Promise.reject(unreadable(path, error)));
  const ways = await Promise.all([dirname(document), "."].map(async (root) => relative(await realpath(root), real)));
  if (ways.some((way) => way.split(sep)[0] !== ".." && !isAbsolute(way))) return path;
  throw refusal(400, `${path}: is outside the folder of ${document}, and outside the working folder`);
}

function entriesOf(value: unknown): [string, Values][] {
  const entries = typeof value === "object" && value !== null ? Object.entries(value) : [];
  return entries.filter((entry): entry is [string, Values] => isObject(entry[1]));
}

function* textsIn(holder: unknown, keys: string[], at: string[]): Generator<Inclusion> {
  if (!isObject(holder)) return;
  for (const key of keys) {
    const file = namedFile(holder[key]);
    if (file !== undefined) yield { holder, key, file, path: [...at, key] };
  }
}

function* codeIn(holder: unknown, at: string[]): Generator<Inclusion> {
  if (!isObject(holder) || !("file" in holder)) return;
  const { file } = holder;
  // With `code` there too, `file` stays, and is reported as an unknown key.
  if ("code" in holder) return;
  delete holder.file;
  if (extname(String(file)) === ".py") holder.language ??= "python";
  yield { holder, key: "code", file, path: [...at, "file"] };
}

/** A level that is only a file takes that file's name as its label, so that editing the text renames no cell. */
function* levelsIn(factor: Values, at: string[]): Generator<Inclusion> {
  const { bind, levels } = factor;
  const isText = Array.isArray(bind) && bind.every((path) => TEXT_PATH.test(String(path)));
  for (const [key, level] of entriesOf(levels)) {
    const set = isObject(level.set) ? Object.keys(level.set).filter((path) => TEXT_PATH.test(path)) : [];
    yield* textsIn(level.set, set, [...at, key, "set"]);
    if (!isText) continue;
    const file = namedFile(level);
    if (!Array.isArray(levels)) yield* textsIn(levels, [key], at);
    else if (file === undefined) yield* textsIn(level, ["value"], [...at, key]);
    else {
      const holder = { label: parse(String(file)).name };
      levels[Number(key)] = holder;
      yield { holder, key: "value", file, path: [...at, key] };
    }
  }
}

function* inclusionsIn(document: unknown): Generator<Inclusion> {
  for (const [id, node] of entriesOf(valueAt(document, ["nodes"]))) {
    yield* textsIn(node, ["system", "prompt"], ["nodes", id]);
    yield* textsIn(node.critic, ["system", "prompt"], ["nodes", id, "critic"]);
    if (node.type === "script") yield* codeIn(node, ["nodes", id]);
    yield* codeIn(node.estimator, ["nodes", id, "estimator"]);
  }
  for (const at of [["factors"], ["experiment", "factors"]]) {
    for (const [name, factor] of entriesOf(valueAt(document, at))) yield* levelsIn(factor, [...at, name, "levels"]);
  }
}

/** A protocol or an experiment, with the files that it names inline. `onFile` hears of each, even one that is missing. */
export async function readProtocolDocument(path: string, onFile?: (path: string) => void): Promise<DocumentFile> {
  const { value, locate } = await readDocumentFile(path);
  const problems: LocatedProblem[] = [];
  const included = new Map<string, { file: string; text: string }>();
  for (const { holder, key, file: given, path: at } of [...inclusionsIn(value)]) {
    try {
      if (typeof given === "string") onFile?.(isAbsolute(given) ? given : join(dirname(path), given));
      const file = await besideDocument(path, given);
      // As YAML does with inline text, so that a checkout on Windows publishes the same revision.
      const text = (await readTextFile(file)).replace(/\r\n?/g, "\n");
      holder[key] = text;
      included.set(pathOf(...at.slice(0, -1), key), { file, text });
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      problems.push(locate({ path: pathOf(...at), message: error.message }));
    }
  }
  if (problems.length > 0) throw invalid(problems);
  const locateInFiles: Trace = (problem) => {
    const source = included.get(problem.path);
    if (!source) return locate(problem);
    const lines = source.text.slice(0, problem.offset ?? 0).split("\n");
    return { ...problem, file: source.file, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
  };
  return { value, locate: locateInFiles };
}
