import {
  deserializeMessage,
  type JSONRPCMessage,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import type { Program } from "../../../platform/programs.ts";
import { MAX_REPLY_BYTES } from "../fetch.ts";
import { cleanJson } from "./nulls.ts";

/**
 * MCP's stdio transport, over a program that is already running. The library's own would start the program itself, with some
 * of this process's environment and in its process group.
 */
export class PipeTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** The library knows a stdio transport by these two, and then takes silence for an older server. */
  readonly pid = null;
  readonly stderr = null;
  /** The program was stopped for writing too long a line. */
  isFlooded = false;
  private pending = "";

  constructor(private readonly program: Program) {}

  async start(): Promise<void> {
    this.program.stdout.setEncoding("utf8").on("data", (text: string) => this.read(text));
    void this.program.ended.then(() => this.onclose?.());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.program.stdin.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    await this.program.stop();
  }

  private read(text: string): void {
    if (this.isFlooded) return;
    const [first = "", ...rest] = text.split("\n");
    const lines = [this.pending + first, ...rest];
    this.pending = lines.pop() ?? "";
    for (const message of lines.flatMap(messageIn)) this.onmessage?.(message);
    this.isFlooded = this.pending.length > MAX_REPLY_BYTES;
    if (this.isFlooded) void this.close();
  }
}

/** Servers print banners and logs among their messages, and not always with a newline after. */
function messageIn(line: string): JSONRPCMessage[] {
  if (!line.includes('"jsonrpc"')) return [];
  try {
    return [deserializeMessage(cleanJson(line.slice(line.indexOf("{"))))];
  } catch {
    return [];
  }
}
