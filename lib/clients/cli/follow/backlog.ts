import { hadNothingToDo, storiesSetAside } from "../../client/failures.ts";
import type { Run } from "../../client/index.ts";
import { readPages } from "../backend/pages.ts";
import { readBacklog, readLedger } from "../backlogs.ts";
import type { Cli } from "../cli.ts";
import { failureOf } from "../failure.ts";
import { ledgerLines } from "../text/backlog.ts";
import { count } from "../text/quantities.ts";
import { outcomeLines } from "../text/story.ts";
import type { Text } from "../text/text.ts";

/** The results of a backlog's run: the triage's verdicts, and how each story ended. */
export async function backlogResults(cli: Cli, name: string, run: Run): Promise<Text[]> {
  const parts = [run.action === "triage" ? await triageLines(cli, name, run) : [], outcomeLines(run)];
  const lines = parts.flatMap((part) => (part.length > 0 ? ["", ...part] : [])).slice(1);
  if (lines.length > 0 || !hadNothingToDo(run)) return lines;
  return [run.action === "triage" ? "No ledger entry was waiting to be sorted." : "No story was left to do."];
}

function triageLines(cli: Cli, name: string, { id }: Run): Promise<Text[]> {
  return readLedger(cli, name).then(
    ({ items }) => ledgerLines(items.filter(({ triage }) => triage?.runId === id)),
    (error: unknown) => [`The ledger could not be read: ${failureOf(error).message}`],
  );
}

export async function backlogSteps(cli: Cli, name: string, run: Run): Promise<Text[]> {
  return [...(await setAsideSteps(cli, name, run)), ...(await openParkSteps(cli, name, run.parks))];
}

/** Points at the backlog's open parks, unless they are all among those `shown`. The key may not be allowed to list them. */
export async function openParkSteps(cli: Cli, name: string, shown: string[] = []): Promise<Text[]> {
  const { items } = await readPages(cli.connect(), (client, paging) =>
    client.GET("/v1/parks", { params: { query: { ...paging, state: "open", backlog: name } } }),
  ).catch(() => ({ items: [] }));
  if (items.every(({ id }) => shown.includes(id))) return [];
  return [`${name} has ${count(items.length, "open park")}. See: ${cli.suggest("inbox", "--backlog", name)}`];
}

async function setAsideSteps(cli: Cli, name: string, run: Run): Promise<Text[]> {
  const aside = storiesSetAside(run);
  const story = aside.find(({ key }) => key === run.error?.node) ?? aside[0];
  if (!story) return [];
  const journal = `See what happened with: ${cli.suggest("backlog", "journal", name, story.key)}`;
  // The key may be allowed to run a backlog but not read it, and missing advice must not fail the command.
  const backlog = await readBacklog(cli, name).catch(() => undefined);
  if (!backlog) return [journal];
  return [
    journal,
    backlog.runner
      ? "Its draft is in a worktree on the runner's machine, where `git worktree list` shows it."
      : `Get its draft with: ${cli.suggest("backlog", "download", name, "DIR", "--draft", story.key)}`,
  ];
}
