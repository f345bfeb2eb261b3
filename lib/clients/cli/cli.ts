import { resolve } from "node:path";
import { folderConnector } from "./backend/folder.ts";
import { remoteConnector } from "./backend/remote.ts";
import { Session } from "./backend/session.ts";
import { traceHeadersFrom } from "./backend/trace-headers.ts";
import { EXIT, usageFailure } from "./failure.ts";
import { Lines } from "./lines.ts";
import { Terminal } from "./terminal.ts";
import { commandLine, programName } from "./text/command-line.ts";
import type { Text } from "./text/text.ts";

export const DEFAULT_FOLDER = ".consort";

type GlobalOptions = { data?: string; json?: boolean; allowCommands?: boolean };

/** What every command is given: the global options, the terminal and the backend connection. */
export class Cli {
  readonly terminal = new Terminal();
  readonly lines = new Lines();
  exitCode: number = EXIT.finished;
  private session: Session | undefined;

  constructor(
    private readonly options: () => GlobalOptions,
    readonly env: NodeJS.ProcessEnv,
  ) {}

  get json(): boolean {
    return this.options().json ?? false;
  }

  get allowCommands(): boolean {
    const { allowCommands = false } = this.options();
    if (allowCommands && process.platform === "win32") {
      throw usageFailure("--allow-commands needs process groups, which Windows lacks. Use WSL.");
    }
    return allowCommands;
  }

  get folder(): string {
    return resolve(this.options().data ?? DEFAULT_FOLDER);
  }

  /** Nothing is contacted or created before the first request. With `detach`, the backend outlives the command. */
  connect({ detach = false }: { detach?: boolean } = {}): Session {
    if (this.session) return this.session;
    const { env, terminal, folder, allowCommands } = this;
    const url = env.CONSORT_URL?.trim();
    if (url && this.options().data) terminal.warn("--data is ignored, because CONSORT_URL is set");
    if (url && allowCommands) terminal.warn("--allow-commands is ignored, because CONSORT_URL is set");
    this.session = new Session(
      url ? remoteConnector(url, env) : folderConnector({ folder, env, terminal, detach, allowCommands }),
      terminal,
      traceHeadersFrom(env),
    );
    return this.session;
  }

  /** Prints the API's document with `--json`, and otherwise the lines. */
  result(document: unknown, lines: Text[] = []): void {
    this.terminal.print(...(this.json ? [JSON.stringify(document, null, 2)] : lines));
  }

  /** A command line for the user to paste, with the same `--data` and `--allow-commands` as this one. */
  suggest(...args: string[]): string {
    const { data, allowCommands } = this.options();
    const flags = [...(data === undefined ? [] : ["--data", data]), ...(allowCommands ? ["--allow-commands"] : [])];
    return `${programName(this.env)} ${commandLine([...args, ...flags])}`;
  }

  async close(): Promise<void> {
    this.lines.close();
    await this.session?.close();
  }
}
