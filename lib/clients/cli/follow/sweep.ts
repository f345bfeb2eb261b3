import { randomUUID } from "node:crypto";
import { gainedNothing } from "../../client/failures.ts";
import type { Cli } from "../cli.ts";
import { EXIT } from "../failure.ts";
import { withSignals } from "../signals.ts";
import { isActive } from "../text/run.ts";
import { type Sweep, sweepOutcome } from "../text/sweep.ts";
import { styled, type Text } from "../text/text.ts";
import type { Launch } from "./follow.ts";
import { exitCodeOf } from "./outcome.ts";
import { showSweepProgress } from "./sweep-progress.ts";
import { pollSeconds, type Watched, watcher } from "./watcher.ts";

export function resumeRequest(id: string): Watched<Sweep>["resume"] {
  return (client) => client.POST("/v1/sweeps/{id}/resume", { params: { path: { id } } });
}

export function cancelSweep(cli: Cli, id: string): Promise<Sweep> {
  return cli.connect().retry((client) => client.POST("/v1/sweeps/{id}/cancel", { params: { path: { id } } }));
}

function watchedSweep(id: string): Watched<Sweep> {
  return {
    read: (wait) => (client) => client.GET("/v1/sweeps/{id}", { params: { path: { id }, query: { wait } } }),
    resume: resumeRequest(id),
  };
}

/** Starts a sweep, then follows it and sets the exit code or, with `detach`, leaves it to the backend. */
export function launchSweep(cli: Cli, launch: Launch<Sweep>, { detach }: { detach?: boolean }): Promise<Sweep> {
  const session = cli.connect({ detach });
  const header = { "Idempotency-Key": randomUUID() };
  // Trap SIGINT before the start, so that Ctrl-C can never leave a sweep going.
  return withSignals(["SIGINT"], async (interrupt) => {
    const sweep = await session.retry((client) => launch(client, header), interrupt);
    const again = cli.suggest("resume", sweep.id);
    try {
      if (!detach || interrupt.aborted) return await follow(cli, sweep, interrupt);
      // Read the sweep once: if the holder was closing as it accepted it, this resumes it with the next holder.
      const left = await watcher(session, watchedSweep(sweep.id))(0);
      if (isActive(left)) cli.terminal.note(`The sweep goes on in the background. Follow it with: ${again}`);
      return left;
    } catch (error) {
      cli.terminal.note(`Lost sight of the sweep, which may still be going. Follow it with: ${again}`);
      throw error;
    }
  });
}

async function follow(cli: Cli, started: Sweep, interrupt: AbortSignal): Promise<Sweep> {
  const session = cli.connect();
  const wait = await pollSeconds(session);
  const poll = watcher(session, watchedSweep(started.id), interrupt);

  cli.terminal.note(["Sweep ", styled("dim", started.id)]);
  const progress = showSweepProgress(cli.terminal, started);
  let sweep = started;
  try {
    while (isActive(sweep) && !interrupt.aborted) {
      progress(sweep);
      sweep = await poll(wait).catch((error: unknown) => (interrupt.aborted ? sweep : Promise.reject(error)));
    }
    if (isActive(sweep)) sweep = await cancelSweep(cli, sweep.id);
  } finally {
    cli.terminal.eraseFrame();
  }
  cli.terminal.note(...sweepOutcome(sweep), ...nextSteps(cli, sweep));
  cli.exitCode = gainedNothing(sweep) ? EXIT.failed : exitCodeOf(sweep);
  if (interrupt.aborted) cli.exitCode = EXIT.interrupted;
  return sweep;
}

function nextSteps(cli: Cli, sweep: Sweep): Text[] {
  const { id, experiment, status, failed, withFailedNodes, finished, total, stoppedEarly } = sweep;
  const failures =
    failed > 0 || withFailedNodes
      ? [`See which failed with: ${cli.suggest("results", experiment, "--sweep", id)}`]
      : [];
  if (status === "paused") return [...failures, `Once that is put right, carry on with: ${cli.suggest("resume", id)}`];
  if (status === "completed" && failed === 0 && finished === (stoppedEarly?.runs ?? total)) return failures;
  return [...failures, "Every result is kept: sweeping again continues what was cut short, and retries what failed."];
}
