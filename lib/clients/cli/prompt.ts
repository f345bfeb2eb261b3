import type { Cli } from "./cli.ts";
import { EXIT } from "./failure.ts";
import { withSignals } from "./signals.ts";

/** Undefined once the input has ended, after Ctrl-C, or once the questions are withdrawn. */
export type Ask = (question: string) => Promise<string | undefined>;

export function withPrompt<T>(cli: Cli, interview: (ask: Ask) => Promise<T>, withdrawn?: AbortSignal): Promise<T> {
  return withSignals(["SIGINT"], async (signal) => {
    signal.addEventListener("abort", () => cli.lines.close());
    try {
      return await interview(async (question) => {
        if (signal.aborted || withdrawn?.aborted) return undefined;
        cli.terminal.prompt(question);
        const line = await cli.lines.next(withdrawn);
        if (line === undefined && question) cli.terminal.note("");
        return line;
      });
    } finally {
      if (signal.aborted) cli.exitCode = EXIT.interrupted;
    }
  });
}
