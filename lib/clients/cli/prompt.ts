import type { Cli } from "./cli.ts";
import { EXIT } from "./failure.ts";
import { withSignals } from "./signals.ts";

/** Undefined once the input has ended, or after Ctrl-C. */
export type Ask = (question: string) => Promise<string | undefined>;

export function withPrompt<T>(cli: Cli, interview: (ask: Ask) => Promise<T>): Promise<T> {
  return withSignals(["SIGINT"], async (signal) => {
    signal.addEventListener("abort", () => cli.lines.close());
    try {
      return await interview(async (question) => {
        if (signal.aborted) return undefined;
        cli.terminal.prompt(question);
        const line = await cli.lines.next();
        if (line === undefined && question) cli.terminal.note("");
        return line;
      });
    } finally {
      if (signal.aborted) cli.exitCode = EXIT.interrupted;
    }
  });
}
