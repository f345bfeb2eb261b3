import { list } from "../../../base/phrases.ts";
import type { Run } from "../../client/index.ts";
import type { Cli } from "../cli.ts";
import { EXIT, failureOf, unlessMissing } from "../failure.ts";
import { type Saves, watchSaves } from "../files/saves.ts";
import { describeFile } from "../files/upload.ts";
import { cancelRun } from "../follow/watcher.ts";
import { publishFile } from "../publishing.ts";
import { isAboutReuse, readSource, type Source } from "../reuse-source.ts";
import { type RunOptions, readVersion, startVersion, type Version } from "../run-file.ts";
import { withSignals } from "../signals.ts";
import { failureLines } from "../text/problems.ts";
import { answerOf } from "../text/run.ts";
import { styled } from "../text/text.ts";
import { Sources } from "./sources.ts";

type Published = Version & { revision: number };
type Going = { version: Published; outdated: AbortController; done: Promise<void> };

/** Runs the file, and again at each save of it, of a file that it names or of an input file, until Ctrl-C. */
export async function watchFile(cli: Cli, path: string, options: RunOptions): Promise<void> {
  const paths = [...new Set([path, ...(options.inputFile?.values() ?? [])])];
  // Refuses a missing file, and a pipe, which can't be read twice.
  for (const each of paths) await describeFile(each);
  const given = options.reuse === undefined ? undefined : await readSource(options.reuse);
  const saves = watchSaves(paths);
  await withSignals(["SIGINT"], (interrupt) => new Watch(cli, saves, options, given, interrupt).run(path));
  cli.exitCode = EXIT.interrupted;
}

class Watch {
  private readonly sources: Sources;
  private readonly fatal = new AbortController();
  private readonly stop: AbortSignal;
  private going: Going | undefined;
  private last: Run | undefined;

  constructor(
    private readonly cli: Cli,
    private readonly saves: Saves,
    private readonly options: RunOptions,
    private readonly given: Source | undefined,
    interrupt: AbortSignal,
  ) {
    this.sources = new Sources(cli.connect(), given);
    this.stop = AbortSignal.any([interrupt, this.fatal.signal]);
  }

  async run(path: string): Promise<void> {
    do await this.onSave(path).catch((error: unknown) => this.report(error));
    while (await this.saves.next(this.stop));
    this.going?.outdated.abort();
    await this.going?.done;
    this.fatal.signal.throwIfAborted();
  }

  /** A run under way is cut short only by a save that is valid and changes something. */
  private async onSave(path: string): Promise<void> {
    const read = await readVersion(path, this.options, this.saves.add);
    if (this.going && contentOf(this.going.version) === contentOf(read)) {
      return this.cli.terminal.note("That save changes nothing, so the run goes on.");
    }
    const { revision } = await publishFile(this.cli, read.file, { live: false });
    if (this.going) {
      this.cli.terminal.note("A newer version was saved, so this run is cancelled.");
      this.going.outdated.abort();
      await this.going.done;
    }
    const [version, outdated] = [{ ...read, revision }, new AbortController()];
    const done = this.follow(version, outdated.signal).then(
      () => {
        this.going = undefined;
        if (!outdated.signal.aborted) this.sayWatching();
      },
      (error: unknown) => {
        this.going = undefined;
        this.report(error);
      },
    );
    this.going = { version, outdated, done };
  }

  private async follow(version: Published, outdated: AbortSignal): Promise<void> {
    const { cli, options, last } = this;
    // This closes its requests, so that nobody approves a call of a version that has been replaced.
    if (last?.status === "paused") await unlessMissing(cancelRun(cli.connect(), last.id));
    const source = last ? await this.sources.choose(version, version.revision) : this.given;
    if (this.stop.aborted || outdated.aborted) return;
    const from = last ? undefined : options.from;
    const run = await startVersion(cli, { ...version, source }, { ...options, from }, outdated);
    this.last = run;
    this.sources.add(run);
    // A pipe gets an answer with no newline, and the next would join it.
    if (!cli.terminal.isTty && /[^\n]$/.test(answerOf(run))) cli.terminal.print("");
  }

  /** Only what no save can mend ends the watch: the key, the flags, or what they name. */
  private report(error: unknown): void {
    const failure = failureOf(error);
    const { status, errors = [] } = failure.problem;
    const isAboutFlags = failure.exitCode === EXIT.usage || [404, 409].includes(status) || errors.some(isAboutReuse);
    if ([401, 403].includes(status) || (isAboutFlags && !this.last)) {
      this.fatal.abort(failure);
      return;
    }
    this.cli.terminal.note(...failureLines(failure));
    if (!this.going) this.sayWatching();
  }

  private sayWatching(): void {
    if (!this.stop.aborted)
      this.cli.terminal.note(styled("dim", `Watching ${list(this.saves.paths())}. Ctrl-C stops.`), "");
  }
}

function contentOf({ file, input }: Version): string {
  return JSON.stringify([file.document, input]);
}
