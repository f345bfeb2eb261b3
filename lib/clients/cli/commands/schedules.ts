import { type Command, Option } from "commander";
import type { Schemas } from "../../client/index.ts";
import { type Pairs, pairs } from "../arguments.ts";
import { readPages } from "../backend/pages.ts";
import type { Cli } from "../cli.ts";
import { traceErrors, usageFailure } from "../failure.ts";
import { type InputOptions, readInputs, withInputOptions } from "../files/inputs.ts";
import { publishedDocument } from "../publishing.ts";
import { type SweepFlags, sweepOptionsOf, traceToFlag, withSweepFlags } from "../sweep-flags.ts";
import { scheduleLines, scheduleTable } from "../text/schedule.ts";
import { withInputSent } from "../uploads.ts";

type AddOptions = SweepFlags &
  InputOptions & {
    cron: string;
    timezone?: string;
    experiment?: string;
    protocol?: string;
    backlog?: string;
    action?: "run" | "triage";
    tag?: Pairs;
  };

const SWEEP_ONLY = ["experiment", "concurrency", "costUsd", "maxRuns", "addReplicates"];
const NOT_FOR_BACKLOGS = [...SWEEP_ONLY, "protocol", "input", "inputFile"];

export function scheduleCommands(program: Command, cli: Cli): void {
  const group = program
    .commandsGroup("Experiments:")
    .command("schedule")
    .description("sweep, run or triage on a timetable");
  const adding = group
    .command("add <name>")
    .description("create or replace a schedule")
    .requiredOption("--cron <cron>", 'when, in five-field Unix cron, such as "0 9 * * mon-fri"')
    .option("--timezone <zone>", "an IANA time zone (default: UTC)")
    .addOption(new Option("--experiment <name>", "sweep this experiment").conflicts(["input", "inputFile", "tag"]));
  withSweepFlags(adding).addOption(new Option("--protocol <name>", "run its live revision").conflicts(SWEEP_ONLY));
  withInputOptions(adding)
    .addOption(new Option("--backlog <name>", "run or triage this backlog").conflicts(NOT_FOR_BACKLOGS))
    .addOption(
      new Option("--action <action>", "what to do with the backlog (default: run)")
        .choices(["run", "triage"])
        .conflicts(NOT_FOR_BACKLOGS),
    )
    .option("--tag <name:value>", "tag each run; repeatable", pairs(":"))
    .action((name: string, options: AddOptions) => add(cli, name, options));
  group
    .command("list")
    .description("list schedules")
    .action(() => list(cli));
  group
    .command("show <name>")
    .description("show a schedule and its recent ticks")
    .action((name: string) => show(cli, name));
  group
    .command("remove <name>")
    .description("delete a schedule; what it started goes on")
    .action((name: string) => remove(cli, name));
}

async function add(cli: Cli, name: string, options: AddOptions): Promise<void> {
  const target = await targetOf(cli, options);
  const session = cli.connect();
  const put = (sent: typeof target): Promise<Schemas["Schedule"]> => {
    const body = { cron: options.cron, timezone: options.timezone ?? "UTC", target: sent };
    return session.request((client) => client.PUT("/v1/schedules/{name}", { params: { path: { name } }, body }));
  };
  const putting =
    "protocol" in target ? withInputSent(cli, target.input ?? {}, (input) => put({ ...target, input })) : put(target);
  const schedule = await traceErrors(traceToFlag, putting);
  cli.result(schedule, scheduleLines(schedule));
  if ((await session.kind()) === "own") cli.terminal.note(`It ticks only while this runs: ${cli.suggest("serve")}`);
}

async function targetOf(cli: Cli, options: AddOptions): Promise<Schemas["NewSchedule"]["target"]> {
  const { experiment, protocol, backlog, action, tag = [] } = options;
  if (experiment !== undefined) return { experiment, ...sweepOptionsOf(options) };
  if (backlog !== undefined) return { backlog, action, tags: Object.fromEntries(tag) };
  if (protocol === undefined)
    throw usageFailure("Give the --experiment to sweep, or the --protocol or --backlog to run");
  const input = await readInputs(await publishedDocument(cli, protocol), options);
  return { protocol, input, tags: Object.fromEntries(tag) };
}

async function list(cli: Cli): Promise<void> {
  const page = await readPages(cli.connect(), (client, query) => client.GET("/v1/schedules", { params: { query } }));
  cli.result(page, scheduleTable(page.items));
  if (page.items.length === 0) cli.terminal.note("No schedules yet.");
}

async function show(cli: Cli, name: string): Promise<void> {
  const params = { path: { name } };
  const schedule = await cli.connect().request((client) => client.GET("/v1/schedules/{name}", { params }));
  cli.result(schedule, scheduleLines(schedule));
}

async function remove(cli: Cli, name: string): Promise<void> {
  await cli.connect().request((client) => client.DELETE("/v1/schedules/{name}", { params: { path: { name } } }));
  cli.terminal.note(`Removed the schedule ${name}`);
}
