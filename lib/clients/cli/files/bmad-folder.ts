import type { Dirent } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, join, relative, resolve, sep } from "node:path";
import { Failure, refusal } from "../failure.ts";
import { requireFolder, type Skip } from "./source-folder.ts";
import { readTextFile } from "./text-file.ts";

/** `board` and `paths` are relative to the folder, with forward slashes. */
export type BmadFolder = { folderName: string; board: string; paths: string[]; read(path: string): Promise<string> };

const BOARD = /(^|\/)sprint-status\.ya?ml$/i;
const WANTED = /\.(md|ya?ml|json)$/i;
/** Packages, and tools' hidden folders, which hold copies of the project. BMAD's own hidden folders are searched. */
const IGNORED = /(^|\/)(node_modules|\.(?!bmad)[^/]*|\.bmad-loop\/(?!operator$)[^/]+)$/;

/** Follows no link, so every path lies inside `root`. */
export async function openBmadFolder(root: string, chosen: string | undefined, skip: Skip): Promise<BmadFolder> {
  await requireFolder(root);
  const paths = (await pathsUnder(root, "", skip)).sort();
  return {
    folderName: basename(resolve(root)),
    board: chosen === undefined ? onlyBoard(root, paths) : chosenBoard(root, paths, chosen),
    paths,
    read: (path: string): Promise<string> => readTextFile(join(root, path)).catch(emptyText),
  };
}

async function pathsUnder(root: string, prefix: string, skip: Skip): Promise<string[]> {
  const entries = await readdir(join(root, prefix), { withFileTypes: true }).catch((): Dirent[] => {
    skip(join(root, prefix), "can't be read");
    return [];
  });
  const paths: string[][] = [];
  for (const entry of entries) {
    const path = prefix + entry.name;
    if (entry.isDirectory() && !IGNORED.test(path)) paths.push(await pathsUnder(root, `${path}/`, skip));
    else if (entry.isFile() && WANTED.test(path)) paths.push([path]);
    else if (entry.isSymbolicLink() && /^\d.*\.md$|^(sprint-|spec-|stor|_bmad|docs$)/i.test(entry.name)) {
      skip(join(root, path), "is a symbolic link");
    }
  }
  return paths.flat();
}

function onlyBoard(root: string, paths: string[]): string {
  const boards = paths.filter((path) => BOARD.test(path));
  const [board] = boards;
  if (board === undefined) {
    throw refusal(
      400,
      `${root}: has no sprint-status.yaml, which BMAD's sprint planning writes, in any of its folders`,
    );
  }
  if (boards.length === 1) return board;
  const lines = boards.map((path) => `\n  ${join(root, path)}`);
  throw refusal(400, `${root}: has ${boards.length} boards; choose one with --board:${lines.join("")}`);
}

function chosenBoard(root: string, paths: string[], chosen: string): string {
  const board = [relative(root, chosen), join(chosen)]
    .map((path) => path.replaceAll(sep, "/"))
    .find((path) => paths.includes(path));
  if (board === undefined) throw refusal(400, `--board: ${chosen} is not among the YAML files found under ${root}`);
  return board;
}

function emptyText(error: unknown): string {
  if (error instanceof Failure && error.message.endsWith(": is empty")) return "";
  throw error;
}
