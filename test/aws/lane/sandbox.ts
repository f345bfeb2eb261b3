import { type ChildProcess, fork } from "node:child_process";
import { on, once } from "node:events";
import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { inject } from "vitest";
import { REGION, roleNameOf } from "./account.ts";
import type { Created } from "./resources.ts";
import { RUNTIMES } from "./toolchain.ts";

/** An invocation's outcome: JSON text, which describes the error if it failed. */
export type Result = { payload: string; failed: boolean };

/** Takes what a function streams. When `left` aborts, the function's response stream is closed under it. */
export type Receiver = { write(chunk: Buffer): void; left: AbortSignal };

/** Lambda ended the invocation, and not the handler. The error's name is the one that a caller sees. */
export class Aborted extends Error {
  constructor(name: string, message: string) {
    super(message);
    this.name = name;
  }
}

const RUNTIME = fileURLToPath(new URL("runtime.ts", import.meta.url));

/** The function's variables and Lambda's own. Nothing comes from the test's environment. */
function environmentOf({ attributes, Properties }: Created, root: string, endpoint: string) {
  return {
    ...Properties.Environment?.Variables,
    _HANDLER: Properties.Handler,
    LAMBDA_TASK_ROOT: root,
    TZ: ":UTC",
    AWS_REGION: REGION,
    AWS_DEFAULT_REGION: REGION,
    AWS_EXECUTION_ENV: `AWS_Lambda_${Properties.Runtime}`,
    AWS_LAMBDA_FUNCTION_NAME: attributes.Ref,
    AWS_LAMBDA_FUNCTION_VERSION: "$LATEST",
    AWS_LAMBDA_FUNCTION_MEMORY_SIZE: Properties.MemorySize,
    AWS_LAMBDA_INITIALIZATION_TYPE: "on-demand",
    AWS_ACCESS_KEY_ID: roleNameOf(Properties.Role),
    AWS_SECRET_ACCESS_KEY: "lane-secret-access-key",
    AWS_SESSION_TOKEN: "lane-session-token",
    AWS_ENDPOINT_URL: endpoint,
    AWS_EC2_METADATA_DISABLED: "true",
  };
}

/** One process that holds a function's bundle. */
export class Sandbox {
  readonly #lambda: Created;
  readonly #child: ChildProcess;
  readonly #closed: Promise<unknown>;
  readonly #ready: Promise<unknown>;
  /** Each of Lambda's sandboxes has a `/tmp` of its own. */
  readonly #disk = mkdtempSync(join(tmpdir(), "consort-sandbox-"));
  #lastError = "";

  constructor(lambda: Created, endpoint: string, log: (line: string) => void) {
    const execPath = RUNTIMES[lambda.Properties.Runtime];
    if (!execPath) throw new Error(`The lane has no runtime ${lambda.Properties.Runtime}; add it in toolchain.ts`);
    const cwd = join(inject("assembly").folder, lambda.Metadata["aws:asset:path"]);
    const execArgv = [`--max-old-space-size=${lambda.Properties.MemorySize}`];

    this.#lambda = lambda;
    const env = { ...environmentOf(lambda, cwd, endpoint), TMPDIR: this.#disk };
    this.#child = fork(RUNTIME, { execPath, execArgv, cwd, env, silent: true });
    this.#closed = once(this.#child, "close").then(() => rm(this.#disk, { recursive: true, force: true }));
    this.#ready = this.#nextMessage();
    createInterface(this.#child.stdout).on("line", log);
    createInterface(this.#child.stderr).on("line", (line) => {
      if (/^[\w ]*error\b/i.test(line)) this.#lastError = line;
      log(line);
    });
  }

  /** Throws `Aborted` if the process ends or runs out of time, after which the sandbox is of no more use. */
  async invoke(payload: string, receiver?: Receiver): Promise<Result> {
    await this.#ready;
    const { Timeout } = this.#lambda.Properties;
    let timedOut = false;
    const timer = setTimeout(() => {
      timedOut = this.#child.kill("SIGKILL");
    }, Timeout * 1000);
    const hangUp = () => this.#child.send({ left: true }, () => undefined);
    try {
      const invocation = { payload, deadline: Date.now() + Timeout * 1000, arn: this.#lambda.attributes.Arn };
      // Without a callback, sending to a process that was killed just as it became ready would fail `close`.
      this.#child.send(invocation, () => undefined);
      if (receiver?.left.aborted) hangUp();
      receiver?.left.addEventListener("abort", hangUp);
      return await this.#nextMessage(receiver);
    } catch (error) {
      throw timedOut ? new Aborted("Sandbox.Timedout", `Task timed out after ${Timeout} seconds`) : error;
    } finally {
      clearTimeout(timer);
      receiver?.left.removeEventListener("abort", hangUp);
    }
  }

  async close(): Promise<void> {
    this.#child.kill("SIGKILL");
    await this.#closed;
  }

  /** Chunks of a response that come before it go to the receiver. */
  async #nextMessage(receiver?: Receiver) {
    const next = async () => {
      for await (const [message] of on(this.#child, "message")) {
        if (message.chunk === undefined) return message;
        receiver?.write(Buffer.from(message.chunk, "base64"));
      }
    };
    const message = await Promise.race([next(), this.#closed.then(() => undefined)]);
    if (message === undefined) throw new Aborted("Runtime.ExitError", `Runtime exited. ${this.#lastError}`);
    return message;
  }
}
