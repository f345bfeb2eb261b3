import { z } from "zod";
import type { BoundTool } from "../../store/entries.ts";

const path = z.string().describe("From the top of the tree, such as docs/guide.md");

export const FILE_TOOL_ARGUMENTS = {
  list_files: z.strictObject({ path: z.string().optional().describe("A folder; the whole tree by default") }),
  read_file: z.strictObject({ path, offset: z.int().min(0).optional().describe("The character to start at") }),
  write_file: z.strictObject({ path, content: z.string().describe("The whole text of the file") }),
  edit_file: z.strictObject({
    path,
    oldText: z.string().min(1).describe("Text that occurs exactly once in the file"),
    newText: z.string().describe("What to put in its place"),
  }),
  delete_file: z.strictObject({ path }),
};
type FileToolName = keyof typeof FILE_TOOL_ARGUMENTS;

const DESCRIPTIONS: Record<FileToolName, string> = {
  list_files: "Lists files with their sizes.",
  read_file: "Reads a file. A long one comes in parts.",
  write_file: "Creates a file, or replaces all of it.",
  edit_file: "Replaces one passage of a file.",
  delete_file: "Deletes a file.",
};

function bindTool(name: FileToolName): BoundTool {
  const { $schema: _dialect, ...inputSchema } = z.toJSONSchema(FILE_TOOL_ARGUMENTS[name], { io: "input" });
  return { name, description: DESCRIPTIONS[name], inputSchema, source: { files: true } };
}

export function fileTools(mayWrite: boolean): BoundTool[] {
  const writing: FileToolName[] = mayWrite ? ["write_file", "edit_file", "delete_file"] : [];
  return (["list_files", "read_file", ...writing] as const).map(bindTool);
}

export const FILE_RESULTS = {
  empty: "There are no files.",
  listed: (path: string, bytes: number): string => `${path} (${bytes} bytes)`,
  emptyFile: "[the file is empty]",
  continues: (offset: number, length: number): string => `[${length} characters in all; read on from offset ${offset}]`,
  pastEnd: (length: number): string => `the file has only ${length} characters.`,
  written: (path: string, bytes: number): string => `Wrote ${path} (${bytes} bytes).`,
  deleted: (path: string): string => `Deleted ${path}.`,
  missing: (path: string): string => `there is no file ${JSON.stringify(path)}.`,
  notFound: "oldText does not occur in the file. Read it again, and copy the passage exactly.",
  ambiguous: "oldText occurs more than once. Give more of the text around it.",
};
