import { randomUUID } from "node:crypto";
import type { RunFeed } from "../../client/feed.ts";
import type { ConsortClient, Run } from "../../client/index.ts";
import { needsAnswer } from "../../client/requests.ts";
import type { Send } from "../backend/session.ts";
import type { Cli } from "../cli.ts";
import { EXIT } from "../failure.ts";
import { withSignals } from "../signals.ts";
import { isActive, revisionText } from "../text/run.ts";
import { styled } from "../text/text.ts";
import { notesReader } from "./node-notes.ts";
import { exitCodeOf, printOutcome } from "./outcome.ts";
import { quietProgress, type Show, showProgress } from "./progress.ts";
import { queueWatcher } from "./queue.ts";
import { askAbout } from "./requests.ts";
import type { Origin } from "./rerun-advice.ts";
import { feedOf } from "./stream.ts";
import { cancelRun, pollSeconds, readRun, type Watched, watcher } from "./watcher.ts";

/** Starts or resumes a run or a sweep. The header makes it safe to repeat. */
export type Launch<T = Run> = (client: ConsortClient, header: { "Idempotency-Key": string }) => ReturnType<Send<T>>;

type Following = {
  detach?: boolean;
  /** For the advice after a failure. */
  origin?: Origin;
  /** Cancels the run, as Ctrl-C does, but leaves the command going. */
  outdated?: AbortSignal;
};

/** Starts a run, then follows it until it stops or, with `detach`, leaves it to the backend. */
export function launchRun(cli: Cli, launch: Launch, following: Following): Promise<Run> {
  const { detach } = following;
  cli.connect({ detach });
  return afterLaunch(cli, launch, (run, interrupt) =>
    detach && !interrupt.aborted ? detachRun(cli, run) : follow(cli, run, interrupt, following),
  );
}

/** Leaves saying how the run stopped to the caller. */
export function launchQuietly(cli: Cli, launch: Launch): Promise<Run> {
  return afterLaunch(cli, launch, (run, interrupt) => seeThrough(cli, run, interrupt, quietProgress));
}

/** With `--json`, stdout has the request alone, and the exit code says how the run stopped. */
export async function followAnswered(cli: Cli, id: string): Promise<void> {
  const read: Launch = watchedRun(id).read(0);
  const run = await (cli.json ? launchQuietly(cli, read) : launchRun(cli, read, {}));
  if (cli.exitCode !== EXIT.interrupted) cli.exitCode = exitCodeOf(run);
}

function afterLaunch(cli: Cli, launch: Launch, then: (run: Run, interrupt: AbortSignal) => Promise<Run>): Promise<Run> {
  const header = { "Idempotency-Key": randomUUID() };
  // Trap SIGINT before the start, so that Ctrl-C can never leave a run going.
  return withSignals(["SIGINT"], async (interrupt) => {
    const run = await cli.connect().retry((client) => launch(client, header), interrupt);
    try {
      return await then(run, interrupt);
    } catch (error) {
      cli.terminal.note(`Lost sight of the run, which may still be going. See: ${cli.suggest("show", run.id)}`);
      throw error;
    } finally {
      if (interrupt.aborted) cli.exitCode = EXIT.interrupted;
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

async function follow(cli: Cli, started: Run, interrupt: AbortSignal, { origin, outdated }: Following): Promise<Run> {
  const { id, protocol, action, thread } = started;
  const version = action ? `backlog ${action}` : revisionText(started);
  cli.terminal.note([styled("bold", protocol), styled("dim", ` ${version}, ${id}`)]);
  if (thread?.queued) cli.terminal.note(`Queued behind the earlier messages of the thread ${thread.name}.`);
  const run = await seeThrough(cli, started, interrupt, showProgress, outdated);
  await printOutcome(cli, run, origin);
  return run;
}

/** At a terminal, asks for what the run waits for, and goes on. Ctrl-C at a question cancels nothing. */
async function seeThrough(
  cli: Cli,
  started: Run,
  interrupt: AbortSignal,
  show: Show,
  outdated?: AbortSignal,
): Promise<Run> {
  const session = cli.connect();
  const asked = new Set<string>();
  const feed = feedOf(session, started.id);
  const cancels = outdated ? [outdated] : [];
  let { run, ahead } = await untilStopped(cli, started, feed, AbortSignal.any([interrupt, ...cancels]), show);
  while (needsAnswer(ahead ?? run) && cli.lines.isTerminal && !interrupt.aborted && !outdated?.aborted) {
    if (!(await askAbout(cli, ahead ?? run, asked, outdated))) break;
    const cancel = AbortSignal.any(interrupt.aborted ? cancels : [interrupt, ...cancels]);
    ({ run, ahead } = await untilStopped(cli, await readRun(session, run.id), feed, cancel, show));
  }
  return outdated?.aborted && run.status === "paused" ? cancelRun(session, run.id) : run;
}

/** A queued run counts as stopped while the run ahead of it is paused, since that may last for days. */
async function untilStopped(
  cli: Cli,
  started: Run,
  feed: RunFeed,
  interrupt: AbortSignal,
  show: Show,
): Promise<{ run: Run; ahead?: Run }> {
  const session = cli.connect();
  const { id } = started;
  const leastPause = await pollSeconds(session);
  const read = watcher(session, watchedRun(id), interrupt);
  const readNotes = notesReader(session);
  const pausedAhead = queueWatcher(session);
  const progress = await show(cli.terminal, () => feed.drafts);
  const leaving = new AbortController();
  const listening = AbortSignal.any([interrupt, leaving.signal]);
  let run = started;
  try {
    while (isActive(run) && !interrupt.aborted) {
      const ahead = await pausedAhead(run);
      if (ahead) return { run, ahead };
      progress.update(run, await readNotes(run));
      await feed.untilStale(run, leastPause, listening);
      run = await read(0).catch((error: unknown) => (interrupt.aborted ? run : Promise.reject(error)));
    }
    if (isActive(run)) run = await cancelRun(session, id);
    progress.update(run, await readNotes(run));
  } finally {
    leaving.abort();
    progress.end();
  }
  return { run };
}

function watchedRun(id: string): Watched<Run> {
  const path = { id };
  return {
    read: (wait) => (client) => client.GET("/v1/runs/{id}", { params: { path, query: { wait } } }),
    resume: (client) => client.POST("/v1/runs/{id}/resume", { params: { path } }),
  };
}
