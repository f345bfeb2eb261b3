import type { Command } from "commander";
import type { Schemas } from "../../client/index.ts";
import { readPages } from "../backend/pages.ts";
import type { Session } from "../backend/session.ts";
import type { Cli } from "../cli.ts";
import { nextSteps } from "../follow/outcome.ts";
import { readRun } from "../follow/watcher.ts";
import { timestamp } from "../text/quantities.ts";
import { details, styled, table } from "../text/text.ts";
import { exchangeSections } from "../text/thread.ts";

export function threadCommands(program: Command, cli: Cli): void {
  program
    .commandsGroup("Approvals, questions and threads:")
    .command("threads [name]")
    .description("list threads, or show one's messages and answers")
    .action((name?: string) => (name ? showThread(cli, name) : listThreads(cli)));
}

/** With all of its exchanges. */
export async function readThread(session: Session, name: string): Promise<Schemas["Thread"]> {
  const read = (cursor?: string): Promise<Schemas["Thread"]> =>
    session.request((client) =>
      client.GET("/v1/threads/{name}", { params: { path: { name }, query: { cursor, limit: 100 } } }),
    );
  let thread = await read();
  while (thread.nextCursor) {
    const next = await read(thread.nextCursor);
    thread = { ...next, items: [...thread.items, ...next.items] };
  }
  return thread;
}

async function listThreads(cli: Cli): Promise<void> {
  const page = await readPages(cli.connect(), (client, query) => client.GET("/v1/threads", { params: { query } }));
  const rows = page.items.map(({ name, length, queue, updatedAt }) => [
    name,
    String(length),
    String(queue.length),
    timestamp(updatedAt),
  ]);
  cli.result(page, table(["THREAD", "ANSWERED", "UNDER WAY", "LAST MESSAGE"], rows));
  if (rows.length === 0) cli.terminal.note(`No threads yet. Start one with: ${cli.suggest("chat", "FILE")}`);
}

async function showThread(cli: Cli, name: string): Promise<void> {
  const thread = await readThread(cli.connect(), name);
  const { length, queue, createdAt, items } = thread;
  const facts = { Thread: styled("bold", name), Started: timestamp(createdAt), Answered: String(length) };
  cli.result(thread, [...details({ ...facts, "Under way": queue.join(", ") }), ...exchangeSections(items)]);
  if (queue[0] && !cli.json) cli.terminal.note(...(await nextSteps(cli, await readRun(cli.connect(), queue[0]))));
}
