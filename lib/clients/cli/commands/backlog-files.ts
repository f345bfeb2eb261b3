import { join } from "node:path";
import { type Command, Option } from "commander";
import pMap from "p-map";
import { nonEmpty } from "../arguments.ts";
import { readPages } from "../backend/pages.ts";
import { readBacklog, readCommit, readCommits } from "../backlogs.ts";
import type { Cli } from "../cli.ts";
import { refusal, type Trace, traceErrors } from "../failure.ts";
import { batchesOf, listFolder, type Skip, type SourceFolder } from "../files/source-folder.ts";
import { type Placement, placeFiles, writePlaced } from "../files/target-folder.ts";
import { traceToFlag } from "../sweep-flags.ts";
import { count } from "../text/quantities.ts";
import { subcommand } from "./backlog-records.ts";

type DownloadOptions = { commit?: string; draft?: string; force?: boolean };
type Uploaded = { files: number; commit: string | null };

const CONCURRENT_READS = 8;
const WHOLE_ID = /^[0-9a-f]{24}$/;

export function backlogFileCommands(group: Command, cli: Cli): void {
  subcommand(group, "upload")
    .description("add a folder's text files to the backlog, replacing those of the same paths")
    .argument("<dir>", "the folder", nonEmpty)
    .option("--message <text>", "the commit's message", nonEmpty)
    .action((name: string, dir: string, { message }: { message?: string }) => upload(cli, name, dir, message));
  subcommand(group, "download")
    .description("write the backlog's files into a folder")
    .argument("<dir>", "the folder", nonEmpty)
    .option("--commit <id>", "as of this commit; the start of its id is enough", nonEmpty)
    .addOption(new Option("--draft <story>", "as this story's latest draft has them").conflicts("commit"))
    .option("--force", "replace files that have other content")
    .action((name: string, dir: string, options: DownloadOptions) => download(cli, name, dir, options));
}

function warnOfSkips(cli: Cli): Skip {
  return (file: string, reason: string): void => cli.terminal.warn(`${file}: ${reason}, so it was left out`);
}

export function openFolder(cli: Cli, dir: string): Promise<SourceFolder> {
  return listFolder(dir, cli.folder, warnOfSkips(cli));
}

async function upload(cli: Cli, name: string, dir: string, message: string | undefined): Promise<void> {
  const { files, commit } = await sendFolder(cli, name, await openFolder(cli, dir), message);
  if (files === 0) throw refusal(400, `${dir}: holds no file that can be uploaded`);
  cli.result({ commit }, [`Uploaded ${count(files, "file")}; ${name} is at commit ${commit}`]);
}

/** Skips files that stories have changed, so that repeating `backlog run --files` doesn't overwrite their work. */
export async function uploadUntouched(cli: Cli, name: string, { root, paths }: SourceFolder): Promise<void> {
  const { items: commits } = await readCommits(cli, name);
  const worked = new Set(commits.flatMap(({ story, changes }) => (story ? changes.map(({ path }) => path) : [])));
  const { files } = await sendFolder(cli, name, { root, paths: paths.filter((path) => !worked.has(path)) });
  cli.terminal.note(`Uploaded ${count(files, "file")} from ${root}`);
  const kept = paths.filter((path) => worked.has(path)).length;
  if (kept === 0) return;
  const replace = cli.suggest("backlog", "upload", name, root);
  cli.terminal.note(`Left out ${count(kept, "file")} that stories have changed. To replace their work: ${replace}`);
}

async function sendFolder(cli: Cli, name: string, folder: SourceFolder, message?: string): Promise<Uploaded> {
  const trace: Trace = (problem) => {
    if (problem.path === "message") return traceToFlag(problem);
    return { ...problem, path: "", file: join(folder.root, problem.path.replace(/^files\.?/, "")) };
  };
  const uploaded: Uploaded = { files: 0, commit: null };
  try {
    for await (const batch of batchesOf(folder, warnOfSkips(cli))) {
      const request = { params: { path: { name } }, body: { message, files: Object.fromEntries(batch) } };
      const sending = cli.connect().retry((client) => client.POST("/v1/backlogs/{name}/commits", request));
      uploaded.commit = (await traceErrors(trace, sending)).commit;
      uploaded.files += batch.size;
    }
  } catch (error) {
    if (uploaded.files > 0) cli.terminal.warn(`The upload stopped after ${count(uploaded.files, "file")}`);
    throw error;
  }
  return uploaded;
}

/** A whole id, so that a commit made meanwhile can't mix two versions, and a short one is looked up only once. */
async function pinCommit(cli: Cli, name: string, given: string | undefined): Promise<string | undefined> {
  if (given === undefined) return (await readBacklog(cli, name)).commit ?? undefined;
  return WHOLE_ID.test(given) ? given : (await traceErrors(traceToFlag, readCommit(cli, name, given))).id;
}

async function download(cli: Cli, name: string, root: string, options: DownloadOptions): Promise<void> {
  const session = cli.connect();
  const { draft, force = false } = options;
  const version = { draft, commit: draft === undefined ? await pinCommit(cli, name, options.commit) : undefined };
  const listing = readPages(session, (client, paging) =>
    client.GET("/v1/backlogs/{name}/files", { params: { path: { name }, query: { ...paging, ...version } } }),
  );
  const page = await traceErrors((problem) => (problem.path in version ? traceToFlag(problem) : problem), listing);
  const runner = page.items.length === 0 ? (await readBacklog(cli, name)).runner : undefined;
  if (runner) throw refusal(409, `${name} works in a git repository; its files are on its branch ${runner.branch}`);
  const placements = await placeFiles({ root, dataFolder: cli.folder, force }, page.items);
  const wanted = placements.filter(({ state }) => state !== "same");

  const fetchFile = async (file: Placement): Promise<void> => {
    const params = { path: { name }, query: { ...version, path: file.path } };
    // As text, a byte order mark would be lost. An empty file has no body at all.
    const body: ArrayBuffer | undefined = await session.retry((client) =>
      client.GET("/v1/backlogs/{name}/file", { params, parseAs: "arrayBuffer" }),
    );
    await writePlaced(file, Buffer.from(body ?? new ArrayBuffer(0)));
  };
  await pMap(wanted, fetchFile, { concurrency: CONCURRENT_READS });
  const same = placements.length - wanted.length;
  cli.result(page, [`Wrote ${count(wanted.length, "file")} to ${root}${same > 0 ? `; ${same} already matched` : ""}`]);
}
