import type { Command } from "commander";
import { rootOf } from "../../client/turns.ts";
import { nonEmpty } from "../arguments.ts";
import type { Page } from "../backend/pages.ts";
import type { Cli } from "../cli.ts";
import { refusal, traceErrors, unlessMissing, usageFailure } from "../failure.ts";
import { readRun } from "../follow/watcher.ts";

type EventOptions = { after?: string; follow?: boolean };

const PAGE_SIZE = 1000;
const WAIT_SECONDS = 20;

export function eventsCommand(program: Command, cli: Cli): void {
  program
    .command("events")
    .description("print a run's events so far, as a line of JSON each")
    .argument("<run>", "a run's id", nonEmpty)
    .option("--after <id>", "only those after the event with this id", nonEmpty)
    .option("--follow", "go on printing until the run stops")
    .action((id: string, options: EventOptions) => printEvents(cli, id, options));
}

async function printEvents(cli: Cli, id: string, options: EventOptions): Promise<void> {
  if (options.follow && cli.json) throw usageFailure("--json prints one document, so it can't be used with --follow");
  if (id !== rootOf(id)) {
    throw usageFailure(`A child run's events are among its parent's. See: ${cli.suggest("events", rootOf(id))}`);
  }
  // If this command had to start the backend, no process is executing the run, and nothing more would come.
  const isWaiting = options.follow && (await cli.connect().kind()) !== "own";
  const items: object[] = [];
  let page: Page<object> | undefined;
  do {
    page = await readEvents(cli, id, page?.nextCursor || options.after, isWaiting ? WAIT_SECONDS : 0);
    if (cli.json) items.push(...page.items);
    else cli.terminal.print(...page.items.map((event) => JSON.stringify(event)));
  } while (page.nextCursor !== null && (isWaiting || page.items.length > 0));

  cli.result({ items, nextCursor: page.nextCursor });
  if (options.follow && page.nextCursor !== null) {
    throw refusal(409, `The run was interrupted. Carry on with: ${cli.suggest("resume", id)}`);
  }
}

async function readEvents(cli: Cli, id: string, after: string | undefined, wait: number): Promise<Page<object>> {
  const params = { path: { id }, query: { after, wait, limit: PAGE_SIZE } };
  const reading = cli.connect().retry((client) => client.GET("/v1/runs/{id}/events", { params }));
  const page = await unlessMissing(
    traceErrors((problem) => (problem.path === "after" ? { ...problem, flag: "--after" } : problem), reading),
  );
  if (page) return page;
  // This throws if it is the run that is missing, and not the route.
  await readRun(cli.connect(), id);
  throw refusal(501, "The backend is an older release, which has no events. Upgrade it.");
}
