import { existsSync } from "node:fs";
import type { Cli } from "./cli.ts";
import { type LocatedProblem, refusal } from "./failure.ts";
import { readTextFile } from "./files/text-file.ts";
import { upload } from "./files/upload.ts";

/** What `--reuse` names: a run of this backend, or the content of an export. */
export type Source = { run: string } | { file: string; content: Buffer };

const RUN_ID = /^run_\w+(~.+)?$/;
/** The API's limit. */
const MAX_EXPORT_BYTES = 30 * 1024 * 1024;

export async function readSource(name: string): Promise<Source> {
  if (existsSync(name)) return { file: name, content: Buffer.from(await readTextFile(name, MAX_EXPORT_BYTES)) };
  if (RUN_ID.test(name)) return { run: name };
  throw refusal(400, `${name}: no such file. --reuse takes a run's id, or a file that export run wrote`);
}

/** How the API names the source. An upload serves one run, so an export is sent for each. */
export async function sendSource(cli: Cli, source: Source): Promise<{ run: string } | { export: string }> {
  if ("run" in source) return source;
  const { file, content } = source;
  const body = { bytes: content.length };
  const created = await cli.connect().retry((client) => client.POST("/v1/run-exports", { body }));
  await upload(file, created.upload, () => {}, content);
  return { export: created.id };
}

/** Names the flag behind a problem with what a run is to reuse. */
export function traceReuse(problem: LocatedProblem, source: Source): LocatedProblem {
  if (problem.path === "reuse.from") return { ...problem, flag: "--from" };
  return { ...problem, flag: "file" in source ? `--reuse ${source.file}` : "--reuse" };
}

export function isAboutReuse({ path }: LocatedProblem): boolean {
  return /^reuse(\.|$)/.test(path);
}
