import { createInterface, type Interface } from "node:readline";

/** Standard input, a line at a time. A command has one, since a second reader would lose what the first had buffered. */
export class Lines {
  hasEnded = false;
  private reader: { input: Interface; lines: AsyncIterator<string> } | undefined;

  /** Whether a person can both read a question and type its answer. */
  get isTerminal(): boolean {
    return process.stdin.isTTY === true && process.stderr.isTTY === true;
  }

  async next(): Promise<string | undefined> {
    if (!this.reader) {
      const input = createInterface({ input: process.stdin, terminal: false });
      this.reader = { input, lines: input[Symbol.asyncIterator]() };
    }
    const line = await this.reader.lines.next();
    this.hasEnded = line.done === true;
    return line.done ? undefined : line.value.trim();
  }

  close(): void {
    this.reader?.input.close();
  }
}
