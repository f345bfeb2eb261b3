import { type ChildProcess, spawn } from "node:child_process";
import { on } from "node:events";
import { createRequire } from "node:module";
import type { DuckDBTypeId } from "@duckdb/node-api";
import { z } from "zod";
import { DataError } from "../files.ts";
import { instanceSettings } from "../instance.ts";
import { isOutOfMemory, OUT_OF_MEMORY } from "../limits.ts";

/** DuckDB's own 1.2 GB, and room for Node and for what DuckDB doesn't count. */
const MAX_RESIDENT_BYTES = 1_600_000_000;
const LONGEST_ERROR = 2_000;

/**
 * The child process's program. It is a string so that it needs no file of its own, whether Consort runs from source,
 * from `dist` or from a bundle. Statements run off its main thread, which stays free to watch memory and the parent.
 */
const PROGRAM = `
  const [library, settings] = process.argv.slice(1);
  const die = () => process.kill(process.pid, "SIGKILL");
  process.on("disconnect", die);
  setInterval(() => process.memoryUsage.rss() > ${MAX_RESIDENT_BYTES} && die(), 10);

  const opened = require(library).DuckDBInstance.create(":memory:", JSON.parse(settings)).then((db) => db.connect());
  process.on("message", async ({ action, sql }) => {
    const connection = await opened;
    try {
      if (action === "run") return process.send({ value: (await connection.runAndReadAll(sql)).getRowsJson() });
      const plan = await connection.prepare(sql);
      const column = (_, at) => ({ name: plan.columnName(at), typeId: plan.columnTypeId(at) });
      process.send({ value: Array.from({ length: plan.columnCount }, column) });
    } catch (error) {
      process.send({ error: error.message.slice(0, ${LONGEST_ERROR}) });
    }
  });
`;

const replySchema = z.union([z.object({ error: z.string() }), z.object({ value: z.unknown() })]);
const columnsSchema = z.array(z.object({ name: z.string(), typeId: z.number() }));
const rowsSchema = z.array(z.array(z.string().nullable()));

export type ResultColumn = { name: string; typeId: DuckDBTypeId };
export type TextRow = (string | null)[];

/** DuckDB rejected or failed a statement. The caller decides whether that is the agent's error or Consort's. */
export class StatementFailed extends Error {
  override readonly name = "StatementFailed";
}

/** Takes one statement at a time. */
export type DatabaseProcess = {
  /** The columns that a statement would give, without running it. */
  plan(sql: string): Promise<ResultColumn[]>;
  /** Runs a statement whose result is small, and all text. */
  run(sql: string): Promise<TextRow[]>;
};

/**
 * Does `work` with a fresh database in a child process, which is dead by the time this settles.
 *
 * Only killing a process caps time and memory: DuckDB heeds no interrupt inside a function such as `levenshtein`,
 * and its `memory_limit` doesn't count what one such as `repeat` allocates.
 */
export async function withDatabaseProcess<T>(
  spillDir: string,
  signal: AbortSignal,
  work: (database: DatabaseProcess) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  const child = start(spillDir);
  const closed = new Promise((resolve) => child.once("close", resolve));
  const replies = on(child, "message", { signal, close: ["close"] });

  async function ask(action: keyof DatabaseProcess, sql: string): Promise<unknown> {
    // Sending fails only when the child has gone, which the end of its replies reports.
    child.send({ action, sql }, () => {});
    const next = await replies.next();
    if (next.done) throw exitError(child);
    const reply = replySchema.parse(next.value[0]);
    if ("value" in reply) return reply.value;
    throw isOutOfMemory(reply.error) ? new DataError(OUT_OF_MEMORY) : new StatementFailed(reply.error);
  }

  try {
    return await work({
      plan: async (sql) => columnsSchema.parse(await ask("plan", sql)),
      run: async (sql) => rowsSchema.parse(await ask("run", sql)),
    });
  } catch (error) {
    signal.throwIfAborted();
    throw error;
  } finally {
    child.kill("SIGKILL");
    await closed;
  }
}

function start(spillDir: string): ChildProcess {
  const library = createRequire(import.meta.url).resolve("@duckdb/node-api");
  return spawn(process.execPath, ["--eval", PROGRAM, library, JSON.stringify(instanceSettings(spillDir))], {
    // No credentials: only what Node may need to start.
    env: { LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
}

function exitError({ signalCode, exitCode }: ChildProcess): Error {
  if (signalCode === "SIGKILL") return new DataError(OUT_OF_MEMORY);
  if (signalCode === "SIGSEGV") return new DataError("The SQL crashed DuckDB. Try a simpler way to write it.");
  return new Error(`DuckDB's process ended with ${signalCode ?? `exit code ${exitCode}`}`);
}
