import { randomUUID } from "node:crypto";
import type { ConsortClient, Run } from "../../client/index.ts";
import { pauseSeconds } from "../../client/turns.ts";
import type { Send } from "../backend/session.ts";
import type { Cli } from "../cli.ts";
import { EXIT } from "../failure.ts";
import { withSignals } from "../signals.ts";
import { isActive } from "../text/run.ts";
import { styled } from "../text/text.ts";
import { notesReader } from "./node-notes.ts";
import { printOutcome } from "./outcome.ts";
import { showProgress } from "./progress.ts";
import { pollSeconds, type Watched, watcher } from "./watcher.ts";

/** Starts or resumes a run or a sweep. The header makes it safe to repeat. */
export type Launch<T = Run> = (client: ConsortClient, header: { "Idempotency-Key": string }) => ReturnType<Send<T>>;

/** Starts a run, then follows it until it stops or, with `detach`, leaves it to the backend. */
export function launchRun(cli: Cli, launch: Launch, { detach }: { detach?: boolean }): Promise<Run> {
  const session = cli.connect({ detach });
  const header = { "Idempotency-Key": randomUUID() };
  // Trap SIGINT before the start, so that Ctrl-C can never leave a run going.
  return withSignals(["SIGINT"], async (interrupt) => {
    const run = await session.retry((client) => launch(client, header), interrupt);
    try {
      return await (detach && !interrupt.aborted ? detachRun(cli, run) : follow(cli, run, interrupt));
    } catch (error) {
      cli.terminal.note(`Lost sight of the run, which may still be going. See: ${cli.suggest("show", run.id)}`);
      throw error;
    }
  });
}

async function detachRun(cli: Cli, started: Run): Promise<Run> {
  const session = cli.connect();
  // Read the run once: if the holder was closing as it accepted it, this resumes it with the next holder.
  const run = (await session.kind()) === "remote" ? started : await watcher(session, watchedRun(started.id))(0);
  cli.result(run, [run.id]);
  cli.terminal.note(`The run goes on in the background. See: ${cli.suggest("show", run.id)}`);
  return run;
}

async function follow(cli: Cli, started: Run, interrupt: AbortSignal): Promise<Run> {
  const session = cli.connect();
  const { id, protocol, revision, action } = started;
  const wait = await pollSeconds(session);
  const poll = watcher(session, watchedRun(id), interrupt);

  const version = action ? `backlog ${action}` : `revision ${revision}`;
  cli.terminal.note([styled("bold", protocol), styled("dim", ` ${version}, ${id}`)]);
  const progress = showProgress(cli.terminal);
  const readNotes = notesReader(session);
  let run = started;
  try {
    while (isActive(run) && !interrupt.aborted) {
      progress.update(run, await readNotes(run));
      run = await poll(pauseSeconds(run, wait)).catch((error: unknown) =>
        interrupt.aborted ? run : Promise.reject(error),
      );
    }
    if (isActive(run)) {
      run = await session.retry((client) => client.POST("/v1/runs/{id}/cancel", { params: { path: { id } } }));
    }
    progress.update(run, await readNotes(run));
  } finally {
    progress.end();
  }
  await printOutcome(cli, run);
  if (interrupt.aborted) cli.exitCode = EXIT.interrupted;
  return run;
}

function watchedRun(id: string): Watched<Run> {
  const path = { id };
  return {
    read: (wait) => (client) => client.GET("/v1/runs/{id}", { params: { path, query: { wait } } }),
    resume: (client) => client.POST("/v1/runs/{id}/resume", { params: { path } }),
  };
}
