import { type Command, Option } from "commander";
import { diffGaps } from "../../client/failures.ts";
import { nonEmpty, wholeNumber } from "../arguments.ts";
import { readPages } from "../backend/pages.ts";
import { readBacklog, readCommit, readCommits, readLedger } from "../backlogs.ts";
import type { Cli } from "../cli.ts";
import { openParkSteps } from "../follow/backlog.ts";
import { backlogTable, boardLines, commitDetails, commitLines, ledgerLines } from "../text/backlog.ts";
import { journalLines } from "../text/story.ts";

type LedgerOptions = { status?: "open" | "closed" };

export function backlogRecordCommands(group: Command, cli: Cli): void {
  group
    .command("list")
    .description("list backlogs")
    .action(() => list(cli));
  subcommand(group, "show")
    .description("show a backlog's board")
    .action((name: string) => show(cli, name));
  subcommand(group, "journal")
    .description("show what happened to a story, in every run")
    .argument("<story>", "a story's or a bundle's key", nonEmpty)
    .action((name: string, key: string) => journal(cli, name, key));
  subcommand(group, "commits")
    .description("list commits, newest first")
    .option("--limit <count>", "the most to list", wholeNumber(1), 20)
    .action((name: string, { limit }: { limit: number }) => commits(cli, name, limit));
  subcommand(group, "diff")
    .description("print what a commit changed, as a patch")
    .argument("<commit>", "its id, or the start of it", nonEmpty)
    .action((name: string, commit: string) => diff(cli, name, commit));
  subcommand(group, "ledger")
    .description("list the findings that were set aside")
    .addOption(new Option("--status <status>", "only entries with this status").choices(["open", "closed"]))
    .action((name: string, options: LedgerOptions) => ledger(cli, name, options));
}

export function subcommand(group: Command, command: string): Command {
  return group.command(command).argument("<name>", "the backlog's name", nonEmpty);
}

async function list(cli: Cli): Promise<void> {
  const page = await readPages(cli.connect(), (client, query) => client.GET("/v1/backlogs", { params: { query } }));
  cli.result(page, backlogTable(page.items));
  if (page.items.length === 0)
    cli.terminal.note(`No backlogs yet. Add one with: ${cli.suggest("backlog", "put", "FILE")}`);
}

async function show(cli: Cli, name: string): Promise<void> {
  const backlog = await readBacklog(cli, name);
  cli.result(backlog, boardLines(backlog));
  if (!cli.json) cli.terminal.note(...(await openParkSteps(cli, name)));
}

async function journal(cli: Cli, name: string, key: string): Promise<void> {
  const page = await readPages(cli.connect(), (client, query) =>
    client.GET("/v1/backlogs/{name}/stories/{key}/journal", { params: { path: { name, key }, query } }),
  );
  cli.result(page, journalLines(page.items));
  if (page.items.length === 0) cli.terminal.note(`No run has taken ${key} yet.`);
}

async function commits(cli: Cli, name: string, limit: number): Promise<void> {
  const page = await readCommits(cli, name, limit);
  cli.result(page, commitLines(page.items));
  if (page.items.length === 0) cli.terminal.note("No commits yet.");
  if (page.nextCursor) cli.terminal.note("There are older commits; raise --limit to see them.");
}

/** Only the patch goes to stdout, so that it can be piped to `git apply`. */
async function diff(cli: Cli, name: string, id: string): Promise<void> {
  const commit = await readCommit(cli, name, id);
  if (cli.json) return cli.result(commit);
  cli.terminal.note(...commitDetails(commit), "");
  if (commit.patch) cli.terminal.printExactly(commit.patch);
  for (const warning of diffGaps(commit)) cli.terminal.warn(warning);
}

async function ledger(cli: Cli, name: string, { status }: LedgerOptions): Promise<void> {
  const page = await readLedger(cli, name, status);
  cli.result(page, ledgerLines(page.items));
  if (page.items.length === 0) cli.terminal.note("No entries found.");
}
