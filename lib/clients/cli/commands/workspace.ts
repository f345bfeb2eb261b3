import { type Command, Option } from "commander";
import type { Schemas } from "../../client/index.ts";
import { nonEmpty } from "../arguments.ts";
import type { Cli } from "../cli.ts";
import { refusal, usageFailure } from "../failure.ts";
import { download } from "../files/download.ts";
import { comparisonLines, manifestLines, workspaceLines } from "../text/workspace.ts";

type InSlot = { slot?: string };
type DownloadOptions = InSlot & { half: "train" | "test"; out?: string };

const VERSION_PATH = "/v1/runs/{id}/workspace/versions/{version}";

export function workspaceCommands(program: Command, cli: Cli): void {
  const slot = (): Option => new Option("--slot <slot>", "the slot that a version's name means, where several have it");
  const group = program
    .commandsGroup("Data:")
    .command("workspace")
    .description("list, compare or download the versions of a run's data");
  group
    .command("show <run> [version]")
    .description("list the slots and their versions; or show one, by name or id, with its SQL")
    .addOption(slot())
    .action((id: string, version: string | undefined, options: InSlot) => show(cli, id, version, options));
  group
    .command("compare <run> <from> <to>")
    .description("show the columns that were added, removed or changed")
    .addOption(slot())
    .action((id: string, from: string, to: string, options: InSlot) => compare(cli, id, [from, to], options));
  group
    .command("download <run> <version>")
    .description("save a half of a version as Parquet")
    .addOption(slot())
    .addOption(
      new Option("--half <half>", "the test half needs an admin key").choices(["train", "test"]).default("train"),
    )
    .option("--out <file>", "where to save it (default: VERSION-HALF.parquet)", nonEmpty)
    .action((id: string, version: string, options: DownloadOptions) => save(cli, id, version, options));
}

function readWorkspace(cli: Cli, id: string): Promise<Schemas["Workspace"]> {
  return cli.connect().request((client) => client.GET("/v1/runs/{id}/workspace", { params: { path: { id } } }));
}

/** A name means the newest version that has it. */
function versionIdOf({ slots }: Schemas["Workspace"], wanted: string, { slot }: InSlot): string {
  const found = Object.entries(slots).flatMap(([key, { dataset, versions }]) => {
    const inSlot = slot === undefined || slot === key || (`dataset:${dataset}` === key && slot === dataset);
    const version = versions.findLast(({ id, name }) => id === wanted || (inSlot && name === wanted));
    return version ? [{ key, id: version.id }] : [];
  });
  const [only, another] = found;
  if (!only) throw refusal(404, `The workspace has no version "${wanted}"${slot ? ` in the slot ${slot}` : ""}`);
  if (another)
    throw usageFailure(
      `Several slots have ${wanted}; choose one with --slot: ${found.map(({ key }) => key).join(", ")}`,
    );
  return only.id;
}

async function show(cli: Cli, id: string, wanted: string | undefined, options: InSlot): Promise<void> {
  const workspace = await readWorkspace(cli, id);
  if (wanted === undefined) {
    if (Object.keys(workspace.slots).length === 0) cli.terminal.note("No node of this run has a dataset.");
    return cli.result(workspace, workspaceLines(workspace));
  }
  const path = { id, version: versionIdOf(workspace, wanted, options) };
  const manifest = await cli.connect().request((client) => client.GET(VERSION_PATH, { params: { path } }));
  cli.result(manifest, manifestLines(manifest));
}

async function compare(cli: Cli, id: string, [from, to]: [string, string], options: InSlot): Promise<void> {
  const workspace = await readWorkspace(cli, id);
  const query = { from: versionIdOf(workspace, from, options), to: versionIdOf(workspace, to, options) };
  const comparison = await cli
    .connect()
    .request((client) => client.GET("/v1/runs/{id}/workspace/comparison", { params: { path: { id }, query } }));
  cli.result(comparison, comparisonLines(comparison));
}

async function save(cli: Cli, id: string, wanted: string, { half, out, ...options }: DownloadOptions): Promise<void> {
  const path = { id, version: versionIdOf(await readWorkspace(cli, id), wanted, options) };
  const { url, sha256 } = await cli
    .connect()
    .request((client) => client.GET(`${VERSION_PATH}/${half}`, { params: { path } }));
  const file = out ?? `${wanted}-${half}.parquet`;
  await download(url, file, sha256);
  cli.result({ file, sha256 }, [file]);
}
