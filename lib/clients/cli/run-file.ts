import type { Run } from "../client/index.ts";
import type { Pairs } from "./arguments.ts";
import { childrenOf } from "./child-models.ts";
import type { Cli } from "./cli.ts";
import { type Trace, traceErrors } from "./failure.ts";
import { type InputOptions, readInputs, traceInput } from "./files/inputs.ts";
import { type ProtocolFile, readProtocolFile } from "./files/protocol-file.ts";
import { launchRun } from "./follow/follow.ts";
import { startRequest } from "./follow/start.ts";
import { publishFile, tracerFor } from "./publishing.ts";
import { isAboutReuse, readSource, type Source, sendSource, traceReuse } from "./reuse-source.ts";
import { withInputSent } from "./uploads.ts";

export type RunOptions = InputOptions & {
  model?: string;
  tag?: Pairs;
  thread?: string;
  detach?: boolean;
  reuse?: string;
  from?: string;
  strict?: boolean;
};

/** A protocol file and its inputs, as they were read at one moment. */
export type Version = { path: string; file: ProtocolFile; input: Record<string, unknown> };

/** Without a revision, the file itself is sent, which only a strict run allows. */
type Start = Version & { revision?: number; source?: Source };

export async function readVersion(
  path: string,
  options: RunOptions,
  onFile?: (path: string) => void,
): Promise<Version> {
  const file = await readProtocolFile(path, options.model, onFile);
  return { path, file, input: await readInputs(file.document, options) };
}

/** Runs the file without changing the draft or the live revision. A strict run publishes nothing at all. */
export async function runFile(cli: Cli, path: string, options: RunOptions): Promise<Run> {
  const version = await readVersion(path, options);
  const source = options.reuse === undefined ? undefined : await readSource(options.reuse);
  // The first request decides which process executes the run, so --detach must be known before it.
  cli.connect({ detach: options.detach });
  if (options.strict && options.model !== undefined && childrenOf(version.file.document).length > 0) {
    cli.terminal.warn("--strict publishes nothing, so --model doesn't change the child protocols.");
  }
  const published = options.strict ? undefined : await publishFile(cli, version.file, { live: false });
  return startVersion(cli, { ...version, revision: published?.revision, source }, options);
}

/** Starts a run and follows it. `outdated` is for a watch, and cancels the run. */
export function startVersion(cli: Cli, start: Start, options: RunOptions, outdated?: AbortSignal): Promise<Run> {
  return withInputSent(cli, start.input, (input) => launchVersion(cli, { ...start, input }, options, outdated));
}

async function launchVersion(cli: Cli, start: Start, options: RunOptions, outdated?: AbortSignal): Promise<Run> {
  const { path, file, input, revision, source } = start;
  const { model, thread, detach, from, strict } = options;
  const body = {
    protocol: file.name,
    ...(revision === undefined ? { document: file.document } : { revision }),
    input,
    thread,
    tags: Object.fromEntries(options.tag ?? []),
    reuse: source && { ...(await sendSource(cli, source)), from, strict },
  };
  const inFile = await tracerFor(cli, file);
  const trace: Trace = (problem) => {
    if (source && isAboutReuse(problem)) return traceReuse(problem, source);
    const isAboutFile = revision === undefined && !/^(input|tags)(\.|$)/.test(problem.path);
    return isAboutFile ? inFile(problem) : traceInput(problem);
  };
  const launch = startRequest(cli, body, { detach });
  const origin = { path, model, reuse: options.reuse, isWatched: outdated !== undefined };
  return traceErrors(trace, launchRun(cli, launch, { detach, origin, outdated }));
}
