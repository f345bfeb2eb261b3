import type { Command } from "commander";
import type { Schemas } from "../../client/index.ts";
import { wholeNumber } from "../arguments.ts";
import { readPages } from "../backend/pages.ts";
import type { Cli } from "../cli.ts";
import { timestamp } from "../text/quantities.ts";
import { table } from "../text/text.ts";

type Target = number | "draft";

export function revisionCommands(program: Command, cli: Cli): void {
  program
    .command("revisions")
    .description("list a protocol's revisions, or show how one differs from the live one")
    .argument("<name>", "the protocol's name")
    .argument("[revision]", 'a number, or "draft"', (text): Target => (text === "draft" ? text : wholeNumber(1)(text)))
    .option("--from <revision>", "compare with this revision instead", wholeNumber(1))
    .action((name: string, target: Target | undefined, { from }: { from?: number }) =>
      target === undefined && from === undefined ? list(cli, name) : compare(cli, name, target ?? "draft", from),
    );
  program
    .command("rollback")
    .description("make another revision live")
    .argument("<name>", "the protocol's name")
    .argument("<revision>", "an earlier or a later revision", wholeNumber(1))
    .action((name: string, revision: number) => rollBack(cli, name, revision));
}

async function list(cli: Cli, name: string): Promise<void> {
  const page = await readPages(cli.connect(), (client, query) =>
    client.GET("/v1/protocols/{name}/revisions", { params: { path: { name }, query } }),
  );
  const stateOf = ({ live, trial }: Schemas["Revision"]): string => (live ? "live" : trial ? "trial" : "");
  const rows = page.items.map((row) => [
    String(row.revision),
    stateOf(row),
    timestamp(row.createdAt),
    row.createdBy.name,
  ]);
  cli.result(page, table(["REVISION", "STATE", "CREATED", "BY"], rows));
  if (rows.length === 0) cli.terminal.note(`${name} has no revisions yet.`);
}

async function compare(cli: Cli, name: string, target: Target, from: number | undefined): Promise<void> {
  const request = { params: { path: { name } }, body: { from, revision: target === "draft" ? undefined : target } };
  const comparison = await cli.connect().request((client) => client.POST("/v1/protocols/{name}/diff", request));
  const subject = target === "draft" ? "The draft" : `Revision ${target}`;
  cli.terminal.note(`${subject} ${comparison.patch ? "differs from" : "is the same as"} revision ${comparison.from}`);
  cli.result(comparison, comparison.patch.split("\n").slice(0, -1));
}

async function rollBack(cli: Cli, name: string, revision: number): Promise<void> {
  const request = { params: { path: { name } }, body: { revision } };
  const live = await cli.connect().request((client) => client.PUT("/v1/protocols/{name}/live", request));
  cli.result(live, [`${name} revision ${live.revision} is live`]);
}
