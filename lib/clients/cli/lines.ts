import { once } from "node:events";
import { createInterface, type Interface } from "node:readline";

/** Standard input, a line at a time. A command has one, since a second reader would lose what the first had buffered. */
export class Lines {
  hasEnded = false;
  private reader: { input: Interface; lines: AsyncIterator<string> } | undefined;
  private pending: Promise<IteratorResult<string>> | undefined;

  /** Whether a person can both read a question and type its answer. */
  get isTerminal(): boolean {
    return process.stdin.isTTY === true && process.stderr.isTTY === true;
  }

  /** Undefined at the end, or if `withdrawn` comes first. The line that it waited for then goes to the next call. */
  async next(withdrawn?: AbortSignal): Promise<string | undefined> {
    if (!this.reader) {
      const input = createInterface({ input: process.stdin, terminal: false });
      this.reader = { input, lines: input[Symbol.asyncIterator]() };
    }
    this.pending ??= this.reader.lines.next();
    const settled = new AbortController();
    const withdrawal = withdrawn ? [once(withdrawn, "abort", { signal: settled.signal })] : [];
    const line = await Promise.race([this.pending, ...withdrawal]).finally(() => settled.abort());
    if (Array.isArray(line)) return undefined;
    this.pending = undefined;
    this.hasEnded = line.done === true;
    return line.done ? undefined : line.value.trim();
  }

  close(): void {
    this.reader?.input.close();
  }
}
