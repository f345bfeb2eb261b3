import type { z } from "zod";
import { startOf } from "../base/phrases.ts";
import { lineOf, parseWith } from "../base/problem.ts";
import type { Assignment, FileResult } from "../engine/turn/assignment.ts";
import type { BuiltInUse } from "../engine/turn/tool-plan.ts";
import type { Storage } from "../platform/platform.ts";
import { badArguments, toolError } from "../protocol/prompt/wording.ts";
import type { Entry } from "../store/entries.ts";
import { pathProblem } from "../store/tree-paths.ts";
import { readFile, type Tree, writeFile } from "../store/trees.ts";
import { FILE_RESULTS, FILE_TOOL_ARGUMENTS, fileTools } from "./prompt/file-tools.ts";
import { contentProblem, treeProblem, withChanges } from "./tree.ts";

/** Fits in one tool result, even at three bytes a character. */
const CHARACTERS_PER_READ = 16_000;

type Draft = { storage: Storage; backlog: string; tree: Tree };
type Arguments<Name extends keyof typeof FILE_TOOL_ARGUMENTS> = z.infer<(typeof FILE_TOOL_ARGUMENTS)[Name]>;

function ok(text: string, change?: FileResult["change"]): FileResult {
  return { text, isError: false, change };
}

function errorResult(text: string): FileResult {
  return { text: toolError(text), isError: true };
}

function list({ tree }: Draft, { path = "" }: Arguments<"list_files">): FileResult {
  const folder = path.replace(/^\.?\/?$|\/$/, "");
  const lines = [...tree]
    .filter(([filePath]) => folder === "" || filePath === folder || filePath.startsWith(`${folder}/`))
    .map(([filePath, { bytes }]) => FILE_RESULTS.listed(filePath, bytes));
  return ok(lines.sort().join("\n") || FILE_RESULTS.empty);
}

async function withText(
  draft: Draft,
  path: string,
  use: (text: string) => Promise<FileResult> | FileResult,
): Promise<FileResult> {
  const file = draft.tree.get(path);
  return file ? use(await readFile(draft.storage, draft.backlog, file)) : errorResult(FILE_RESULTS.missing(path));
}

function read(draft: Draft, { path, offset = 0 }: Arguments<"read_file">): Promise<FileResult> {
  return withText(draft, path, (text) => {
    if (text === "") return ok(FILE_RESULTS.emptyFile);
    if (offset >= text.length) return errorResult(FILE_RESULTS.pastEnd(text.length));
    const part = startOf(text.slice(offset), CHARACTERS_PER_READ);
    const end = offset + part.length;
    const shown = part.replace(/^[\uDC00-\uDFFF]/, "");
    return ok(end < text.length ? `${shown}\n${FILE_RESULTS.continues(end, text.length)}` : shown);
  });
}

async function write(
  { storage, backlog, tree }: Draft,
  { path, content }: Arguments<"write_file">,
): Promise<FileResult> {
  const [badPath, badContent] = [pathProblem(path), contentProblem(content)];
  if (badPath ?? badContent) return errorResult(badPath ? `the path ${badPath}.` : `the content ${badContent}.`);
  const file = await writeFile(storage, backlog, content);
  const problem = tree.has(path) ? undefined : treeProblem(withChanges(tree, [[path, file]]));
  return problem ? errorResult(`${problem}.`) : ok(FILE_RESULTS.written(path, file.bytes), [path, file]);
}

function edit(draft: Draft, { path, oldText, newText }: Arguments<"edit_file">): Promise<FileResult> {
  return withText(draft, path, (text) => {
    const at = text.indexOf(oldText);
    if (at < 0) return errorResult(FILE_RESULTS.notFound);
    if (text.includes(oldText, at + 1)) return errorResult(FILE_RESULTS.ambiguous);
    return write(draft, { path, content: text.slice(0, at) + newText + text.slice(at + oldText.length) });
  });
}

function remove({ tree }: Draft, { path }: Arguments<"delete_file">): FileResult {
  return tree.has(path) ? ok(FILE_RESULTS.deleted(path), [path, null]) : errorResult(FILE_RESULTS.missing(path));
}

function useTool(draft: Draft, use: BuiltInUse): Promise<FileResult> | FileResult {
  // Models often begin a path with "./".
  const { path } = use.arguments;
  const given = typeof path === "string" ? { ...use.arguments, path: path.replace(/^(\.\/)+/, "") } : use.arguments;
  function run<T>(
    schema: z.ZodType<T>,
    tool: (draft: Draft, value: T) => Promise<FileResult> | FileResult,
  ): Promise<FileResult> | FileResult {
    const parsed = parseWith(schema, given);
    if (parsed.ok) return tool(draft, parsed.value);
    return { text: badArguments(parsed.problems.map(lineOf).join("; ")), isError: true };
  }
  const schemas = FILE_TOOL_ARGUMENTS;
  if (use.tool === "list_files") return run(schemas.list_files, list);
  if (use.tool === "read_file") return run(schemas.read_file, read);
  if (use.tool === "write_file") return run(schemas.write_file, write);
  return use.tool === "edit_file" ? run(schemas.edit_file, edit) : run(schemas.delete_file, remove);
}

/** A draft is the tree that its turn began with, plus the changes in the turn's journal. */
export function draftAfter(tree: Tree, entries: readonly Entry[]): Tree {
  return withChanges(
    tree,
    entries.flatMap((entry) => (entry.type === "tool_result" && entry.change ? [entry.change] : [])),
  );
}

export function filesOf(storage: Storage, backlog: string, tree: Tree, mayWrite: boolean): Assignment["files"] {
  return {
    tools: fileTools(mayWrite),
    use: async (use: BuiltInUse, entries: readonly Entry[]): Promise<FileResult> =>
      useTool({ storage, backlog, tree: draftAfter(tree, entries) }, use),
  };
}
