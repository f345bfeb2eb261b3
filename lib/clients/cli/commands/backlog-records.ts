import { type Command, Option } from "commander";
import { nonEmpty, wholeNumber } from "../arguments.ts";
import { readPages } from "../backend/pages.ts";
import { readBacklog, readCommits, readLedger } from "../backlogs.ts";
import type { Cli } from "../cli.ts";
import { boardLines, commitLines, ledgerLines } from "../text/backlog.ts";
import { timestamp } from "../text/quantities.ts";
import { journalLines } from "../text/story.ts";
import { table } from "../text/text.ts";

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
  const rows = page.items.map(({ name, lastRunId, updatedAt }) => [name, lastRunId ?? "none", timestamp(updatedAt)]);
  cli.result(page, table(["BACKLOG", "LAST RUN", "UPDATED"], rows));
  if (rows.length === 0) cli.terminal.note(`No backlogs yet. Add one with: ${cli.suggest("backlog", "put", "FILE")}`);
}

async function show(cli: Cli, name: string): Promise<void> {
  const backlog = await readBacklog(cli, name);
  cli.result(backlog, boardLines(backlog));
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

async function ledger(cli: Cli, name: string, { status }: LedgerOptions): Promise<void> {
  const page = await readLedger(cli, name, status);
  cli.result(page, ledgerLines(page.items));
  if (page.items.length === 0) cli.terminal.note("No entries found.");
}
