import { createHash } from "node:crypto";
import type { Stats } from "node:fs";
import { lstat, mkdir, readFile, realpath, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Schemas } from "../../client/index.ts";
import { codeOf, invalid, type LocatedProblem, refusal } from "../failure.ts";
import { replaceFile } from "./replace-file.ts";
import { isPrivate } from "./source-folder.ts";

export type Placement = Schemas["TreeFile"] & { target: string; state: "new" | "same" | "different" };
export type TargetFolder = { root: string; dataFolder: string; force: boolean };

/** Works out each file's destination. If any is blocked, throws before anything is written. */
export async function placeFiles(folder: TargetFolder, files: Schemas["TreeFile"][]): Promise<Placement[]> {
  const { root, force } = folder;
  if ((await stat(root).catch(absent))?.isDirectory() === false) throw refusal(400, `${root}: is a file, not a folder`);
  const placements: Placement[] = [];
  const problems: LocatedProblem[] = [];
  for (const file of files) {
    const target = join(root, file.path);
    const obstacle = await obstacleTo(folder, file.path);
    const state = obstacle ? "new" : await stateOf(target, file);
    const message = state === "different" && !force ? "has other content; --force replaces it" : obstacle;
    if (message) problems.push({ file: target, path: "", message });
    else placements.push({ ...file, target, state });
  }
  if (problems.length > 0) throw invalid(problems);
  return placements;
}

/** Models chose these paths, so none is trusted to stay in the folder. */
async function obstacleTo({ root, dataFolder }: TargetFolder, path: string): Promise<string | undefined> {
  const names = path.split("/");
  if (names.some((name) => /^[. ]*$|[\\:]/.test(name))) return `would lie outside ${root}`;
  if (names.some(isPrivate)) return "would lie in .git or a data folder";
  const closed = await realpath(dataFolder).catch(absent);
  let at = root;
  for (const [index, name] of names.entries()) {
    if (closed && (await realpath(at).catch(absent)) === closed) return "would lie in the data folder";
    at = join(at, name);
    const found: Stats | undefined = await lstat(at).catch(absent);
    if (!found) return undefined;
    if (found.isSymbolicLink()) return `can't be written through the symbolic link ${at}`;
    if (index === names.length - 1 ? !found.isFile() : !found.isDirectory()) return `${at} is in the way`;
  }
  return undefined;
}

async function stateOf(target: string, { bytes, sha256 }: Schemas["TreeFile"]): Promise<Placement["state"]> {
  const found = await lstat(target).catch(absent);
  if (!found) return "new";
  return found.size === bytes && hashOf(await readFile(target)) === sha256 ? "same" : "different";
}

/** A new file is created exclusively, since a case-insensitive disk can map two paths to one file. */
export async function writePlaced({ target, state, sha256 }: Placement, content: Buffer): Promise<void> {
  if (hashOf(content) !== sha256) throw refusal(502, `${target}: the download does not match its SHA-256; try again`);
  await mkdir(dirname(target), { recursive: true });
  await (state === "new" ? writeFile(target, content, { flag: "wx" }) : replaceFile(target, content));
}

function hashOf(content: Buffer): string {
  return createHash("sha256").update(content).digest("hex");
}

function absent(error: unknown): undefined {
  if (codeOf(error) === "ENOENT") return undefined;
  throw error;
}
