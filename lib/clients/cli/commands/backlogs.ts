import { type Command, Option } from "commander";
import type { Schemas } from "../../client/index.ts";
import { nonEmpty, type Pairs, pairs } from "../arguments.ts";
import { previewBacklog, putBacklog, type Role } from "../backlogs.ts";
import type { Cli } from "../cli.ts";
import { refusal, traceErrors, unlessMissing, usageFailure } from "../failure.ts";
import { readBacklogFile } from "../files/backlog-file.ts";
import { traceInput } from "../files/inputs.ts";
import { type Launch, launchRun } from "../follow/follow.ts";
import { boardLines } from "../text/backlog.ts";
import { sentSections } from "../text/node.ts";
import { isActive } from "../text/run.ts";
import { details } from "../text/text.ts";
import { backlogFileCommands, openFolder, uploadUntouched } from "./backlog-files.ts";
import { backlogRecordCommands } from "./backlog-records.ts";
import { DETACH } from "./runs.ts";

type StartOptions = { tag?: Pairs; detach?: boolean };
type RunOptions = StartOptions & { model?: string; files?: string };
type PreviewOptions = { role: Role; model?: string };

const MODEL = "use this <connection>/<model id> for every agent";
const ROLES: Role[] = ["dev", "review", "triage"];

export function backlogCommands(program: Command, cli: Cli): void {
  const group = program.commandsGroup("Backlogs and parks:").command("backlog").description("work through stories");
  withStartOptions(group.command("run <file>"))
    .description("store a backlog file, and work through its ready stories")
    .option("--model <ref>", MODEL)
    .option("--files <dir>", "upload this folder first, except for files that a story has changed", nonEmpty)
    .action((path: string, options: RunOptions) => run(cli, path, options));
  group
    .command("put <file>")
    .description("store a backlog file; its board is never reset")
    .option("--model <ref>", MODEL)
    .action((path: string, { model }: { model?: string }) => put(cli, path, model));
  group
    .command("preview <file> [story]")
    .description("show exactly what an agent would first be sent")
    .addOption(new Option("--role <role>", "which agent").choices(ROLES).default("dev"))
    .option("--model <ref>", MODEL)
    .action((path: string, story: string | undefined, options: PreviewOptions) => preview(cli, path, story, options));
  withStartOptions(group.command("triage <name>"))
    .description("sort the ledger's open entries, and work through the bundles")
    .action((name: string, options: StartOptions) => start(cli, name, "triages", options));
  backlogRecordCommands(group, cli);
  backlogFileCommands(group, cli);
}

function withStartOptions(command: Command): Command {
  return command.option("--tag <name:value>", "tag the run; repeatable", pairs(":")).option("--detach", DETACH);
}

async function run(cli: Cli, path: string, options: RunOptions): Promise<void> {
  const file = await readBacklogFile(path, options.model);
  // `--model` suggests a dry run, but a runner would still start a real coding agent and commit its work.
  if (options.model !== undefined && file.document.runner) {
    throw usageFailure(`${path} has a runner, whose coding agent --model can't replace; leave out one of the two`);
  }
  const folder = options.files === undefined ? undefined : await openFolder(cli, options.files);
  // The first request decides which process executes the run, so --detach must be known before it.
  cli.connect({ detach: options.detach });
  await refuseIfBusy(cli, await putBacklog(cli, file));
  if (folder) await uploadUntouched(cli, file.name, folder);
  await start(cli, file.name, "runs", options);
}

/** The API would refuse the start too, but only after the upload had changed the active run's files. */
async function refuseIfBusy(cli: Cli, { name, lastRunId: id }: Schemas["Backlog"]): Promise<void> {
  if (id === null) return;
  const session = cli.connect();
  const last = await unlessMissing(
    session.request((client) => client.GET("/v1/runs/{id}", { params: { path: { id } } })),
  );
  if (!last || !(isActive(last) || last.status === "paused")) return;
  const state = isActive(last) && (await session.kind()) === "own" ? "was interrupted" : `is ${last.status}`;
  const remedies = `Carry on with: ${cli.suggest("resume", id)}\nOr end it with: ${cli.suggest("cancel", id)}`;
  throw refusal(409, `${name} has one run at a time, and ${id} ${state}.\n${remedies}`);
}

async function start(cli: Cli, name: string, kind: "runs" | "triages", options: StartOptions): Promise<void> {
  const body = { tags: Object.fromEntries(options.tag ?? []) };
  const launch: Launch = (client, header) =>
    client.POST(`/v1/backlogs/{name}/${kind}`, { params: { path: { name }, header }, body });
  await traceErrors(traceInput, launchRun(cli, launch, options));
}

async function put(cli: Cli, path: string, model: string | undefined): Promise<void> {
  const backlog = await putBacklog(cli, await readBacklogFile(path, model));
  cli.result(backlog, boardLines(backlog));
}

async function preview(
  cli: Cli,
  path: string,
  story: string | undefined,
  { role, model }: PreviewOptions,
): Promise<void> {
  if (role === "triage" && story !== undefined) throw usageFailure("A triage is of the ledger; leave the story out");
  const file = await readBacklogFile(path, model);
  const sent = await previewBacklog(cli, file, { role, story });
  cli.result(sent, [...details({ Backlog: file.name, Story: story, Role: role }), ...sentSections(sent)]);
}
