import { createWriteStream } from "node:fs";
import type { Writable } from "node:stream";
import type { createLogUpdate } from "log-update";
import { onFirstUse } from "../../base/first-use.ts";
import { codeOf } from "./failure.ts";
import { render, styled, type Text } from "./text/text.ts";

export type Screen = { rows: number; columns: number };

/** All output passes through here, so that control characters from a model or a file are escaped on a terminal. */
export class Terminal {
  /** Measuring the width of text takes long to load, and most commands draw nothing. */
  private readonly loadFrame = onFirstUse(async () => (await import("log-update")).createLogUpdate(process.stderr));
  private drawn: ReturnType<typeof createLogUpdate> | undefined;
  private undrawn: Text[] | undefined;
  private stderr: Writable = process.stderr;

  constructor() {
    for (const stream of [process.stdout, process.stderr]) {
      // A reader that closes the pipe early, such as `head`, must not stop the command from cleaning up.
      stream.on("error", (error: Error) => {
        if (codeOf(error) !== "EPIPE") throw error;
      });
    }
  }

  /** Whether a person is reading stdout. */
  get isTty(): boolean {
    return process.stdout.isTTY === true;
  }

  /** The size of stderr, if it is a terminal that can redraw. */
  get screen(): Screen | undefined {
    const { isTTY, rows, columns } = process.stderr;
    return isTTY && process.env.TERM !== "dumb" ? { rows: rows || 24, columns: columns || 80 } : undefined;
  }

  /** Results, on stdout. */
  print(...lines: Text[]): void {
    this.write(process.stdout, lines.map(terminated));
  }

  /** A pipe gets exactly this text, without even a newline after it. */
  printExactly(text: string): void {
    this.write(process.stdout, this.isTty && !text.endsWith("\n") ? terminated(text) : text);
  }

  /** Progress and advice, on stderr. */
  note(...lines: Text[]): void {
    this.write(process.stderr, lines.map(terminated));
  }

  /**
   * Node stops the process for as long as a terminal takes no more. From now on, what is for stderr waits in the
   * returned stream instead, where the caller may add text that is already safe.
   */
  unblockStderr(): Writable {
    const { isTTY, fd } = process.stderr;
    if (isTTY) this.stderr = createWriteStream("", { fd, autoClose: false }).on("error", () => {});
    return this.stderr;
  }

  /** A question on stderr, with the cursor left after it. */
  prompt(question: Text): void {
    this.write(process.stderr, question);
  }

  warn(text: Text): void {
    this.note([styled("yellow", "warning: "), text]);
  }

  /** Replaces the previous frame. Any other output erases the frame. */
  draw(lines: Text[]): void {
    this.undrawn = lines;
    void this.loadFrame().then((frame) => {
      if (this.undrawn !== lines) return;
      frame(lines.map((line) => render(line, process.stderr)).join("\n"));
      this.drawn = frame;
    });
  }

  eraseFrame(): void {
    this.drawn?.clear();
    this.drawn?.done();
    this.drawn = undefined;
    this.undrawn = undefined;
  }

  private write(stream: NodeJS.WriteStream, text: Text): void {
    this.eraseFrame();
    const outlet = stream === process.stderr ? this.stderr : stream;
    if (outlet.writable) outlet.write(render(text, stream));
  }
}

function terminated(line: Text): Text {
  return [line, "\n"];
}
