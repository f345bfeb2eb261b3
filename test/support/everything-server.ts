import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";

const PROGRAM = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-everything/dist/index.js");
const PRELOAD = new URL("./listen-on-loopback.js", import.meta.url).href;

const addressSchema = z.object({ address: z.literal("127.0.0.1"), port: z.number() });

export type EverythingServer = {
  /** For an `mcp` connection's `baseUrl`. */
  url: string;
  /** What the server has printed so far. It names each session that it starts and ends. */
  output(): string;
  close(): Promise<void>;
};

/**
 * Starts the MCP project's reference server over Streamable HTTP, on a free port of 127.0.0.1, with an empty home and
 * no other variable. Grant its tools by name: `gzip-file-as-resource` fetches a URL, which no test may do.
 */
export async function startEverythingServer(): Promise<EverythingServer> {
  const home = await mkdtemp(join(tmpdir(), "consort-everything-"));
  const child = fork(PROGRAM, ["streamableHttp"], {
    execArgv: ["--import", PRELOAD],
    cwd: home,
    env: { HOME: home },
    silent: true,
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding("utf8").on("data", (text: string) => {
      output += text;
    });
  }
  const closed = once(child, "close");
  const close = async (): Promise<void> => {
    child.kill();
    await closed;
    await rm(home, { recursive: true, force: true });
  };

  const [message] = await Promise.race([once(child, "message"), closed]);
  const listening = addressSchema.safeParse(message);
  if (listening.success) return { url: `http://127.0.0.1:${listening.data.port}/mcp`, output: () => output, close };
  await close();
  throw new Error(`The reference MCP server did not start on 127.0.0.1:\n${output}`);
}
