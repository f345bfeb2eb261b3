import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { withInterruptibleDatabase } from "../../../lib/data/duckdb/limits.ts";
import { runQuery } from "../../../lib/data/duckdb/query.ts";
import { lock } from "../../../lib/data/duckdb/sandbox/lock.ts";
import { withDatabaseProcess } from "../../../lib/data/duckdb/sandbox/process.ts";
import { withSelect } from "../../../lib/data/duckdb/sandbox/sandbox.ts";
import { AMPLE, folder, patients, query, refusal, transform } from "./tables.ts";

const ENDLESS = "WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n FROM t) SELECT max(n) AS n FROM t";

/** Runs SQL behind the lock alone, as if the check of the SELECT had missed it. */
function behindLock(sql: string, files: string[] = []) {
  return withDatabaseProcess(folder(), AMPLE.signal, async (database) => {
    await lock(database, files);
    return database.run(sql);
  });
}

async function loopbackServer() {
  const seen = { connections: 0 };
  const server = createServer((socket) => {
    seen.connections++;
    socket.destroy();
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const address = server.address();
  if (typeof address !== "object" || !address) throw new Error("The server has no port");
  return { seen, url: `http://127.0.0.1:${address.port}` };
}

describe("an agent's SQL", () => {
  it("can't read a file, by function or by name", async () => {
    const file = join(folder(), "private.csv");
    writeFileSync(file, "a\n1\n");
    expect(await refusal(query(`FROM read_text('${file}')`))).toContain('"read_text" is not allowed');
    expect(await refusal(query(`SELECT (SELECT a FROM '${file}')`))).toContain("There is no table");
    await expect(behindLock(`SELECT content FROM read_text('${file}')`)).rejects.toThrow("Permission Error");
  });

  it("can't write a file", async () => {
    const file = join(folder(), "out.csv");
    expect(await refusal(query(`COPY (SELECT 1) TO '${file}'`))).toContain("Exactly one SELECT");
    await expect(behindLock(`COPY (SELECT 1) TO '${file}'`)).rejects.toThrow("Permission Error");
    expect(existsSync(file)).toBe(false);
  });

  it("can't reach the network", async () => {
    const { seen, url } = await loopbackServer();
    expect(await refusal(query(`FROM '${url}/a.csv'`))).toContain("There is no table");
    await expect(behindLock(`FROM read_csv('${url}/a.csv')`)).rejects.toThrow("Permission Error");
    await expect(behindLock(`INSTALL made_up FROM '${url}'`)).rejects.toThrow("Permission Error");
    expect(seen.connections).toBe(0);
  });

  it("can't load an extension", async () => {
    const file = join(folder(), "made_up.duckdb_extension");
    writeFileSync(file, "");
    expect(await refusal(query(`LOAD '${file}'`))).toContain("Exactly one SELECT");
    await expect(behindLock(`LOAD '${file}'`)).rejects.toThrow("disabled through configuration");
  });

  it("can't change a setting", async () => {
    expect(await refusal(query("SET memory_limit = '9GB'"))).toContain("Exactly one SELECT");
    expect(await refusal(query("FROM enable_logging()"))).toContain("not allowed");
    await expect(behindLock("SET memory_limit = '9GB'")).rejects.toThrow("locked");
  });

  it.each([
    "SELECT 1; SELECT 2",
    "SELECT 1 -- harmless\n; CREATE TABLE t (a INT)",
    "/* SELECT */ PRAGMA version",
    "EXPLAIN ANALYZE SELECT 1",
    "CALL range(1)",
    "-- nothing",
  ])("must be exactly one SELECT: %j", async (sql) => {
    expect(await refusal(query(sql))).toContain("Exactly one SELECT");
  });

  it("can't hide a statement behind a NUL", async () => {
    expect(await refusal(query("SELECT 1\0; SELECT 2"))).toContain("NUL");
  });

  it.each(["SELECT ';' AS a; ;", "/* ; */ SELECT ';' AS a -- ')", "SELECT ';' AS a WHERE 1e999 > 0; -- done"])(
    "may have comments and semicolons: %j",
    async (sql) => {
      expect((await query(sql)).rows).toEqual([[";"]]);
    },
  );

  it.each([
    "FROM query('SELECT 1')",
    "FROM query_table('train')",
    "SELECT json_serialize_plan('FROM train')",
    "FROM duckdb_settings()",
    "FROM duckdb_temporary_files()",
    "FROM train, duckdb_views",
    "FROM pg_catalog.pg_settings",
    "SHOW ALL TABLES",
    "WITH duckdb_views AS (FROM duckdb_views) FROM duckdb_views",
    "WITH RECURSIVE pg_settings AS (FROM pg_settings UNION FROM pg_settings) FROM pg_settings",
    "FROM (WITH pg_settings AS (SELECT 1) FROM pg_settings) a, pg_settings",
    "SELECT ('temp_directory').CURRENT_SETTING()",
    "SELECT pg_get_viewdef(1)",
    "SELECT getenv('MADE_UP')",
  ])("learns nothing of its host, and hides no SQL in a string: %s", async (sql) => {
    expect(await refusal(query(sql, { train: await patients() }))).toMatch(/not allowed|no table|does not exist/);
  });

  it("runs where the test half's file can't be opened, even by its path", async () => {
    const { train, test } = await patients();
    const request = { sql: "FROM train", tables: { train: { file: train } }, scratchDir: folder() };
    const attempt = withSelect(request, AMPLE.signal, ({ run }) => run(`SELECT outcome FROM read_parquet('${test}')`));
    expect(await refusal(attempt)).toContain("Permission Error");
  });
});

describe("limits", () => {
  it.each([
    ["endless recursion", ENDLESS],
    ["one call that heeds no interrupt", "SELECT levenshtein(repeat('a', 3000000), repeat('b', 3000000))"],
  ])("stop %s when time is up, and leave nothing behind", async (_, sql) => {
    const scratchDir = folder();
    const attempt = runQuery({ sql, tables: {}, scratchDir }, { ...AMPLE, timeoutMs: 1500 });
    expect(await refusal(attempt)).toContain("ran for more than 1.5 s");
    expect(readdirSync(scratchDir)).toEqual([]);
  });

  it("stop a transform that is endless on the test half alone", async () => {
    const sql = `WITH RECURSIVE t(n) AS (SELECT age FROM input UNION ALL SELECT n FROM t WHERE n > 100)
      SELECT _row, (SELECT max(n) FROM t) AS n FROM input`;
    const attempt = transform(sql, await patients(), {}, { ...AMPLE, timeoutMs: 3000 });
    expect(await refusal(attempt)).toContain("ran for more than 3 s");
  });

  it("stop running SQL on an abort, which keeps its reason", async () => {
    const caller = new AbortController();
    const reason = new Error("cancelled");
    const attempt = withSelect({ sql: ENDLESS, tables: {}, scratchDir: folder() }, caller.signal, ({ run, table }) => {
      const running = run(`FROM ${table}`);
      caller.abort(reason);
      return running;
    });
    await expect(attempt).rejects.toBe(reason);
    await expect(query(ENDLESS, {}, { ...AMPLE, signal: caller.signal })).rejects.toBe(reason);
  });

  it("stop Consort's own SQL too, even when the abort comes between statements", async () => {
    const caller = new AbortController();
    const attempt = withInterruptibleDatabase(folder(), caller.signal, (connection) => {
      caller.abort(new Error("cancelled"));
      return connection.run(ENDLESS);
    });
    await expect(attempt).rejects.toThrow("cancelled");
  });

  it.each([
    ["that DuckDB counts", "SELECT len(list(i)) FROM range(400000000) t(i)"],
    ["that DuckDB doesn't count", "SELECT max(length(repeat(i::VARCHAR, 500000))) FROM range(1000, 3000) t(i)"],
  ])("stop SQL that eats memory %s", async (_, sql) => {
    expect(await refusal(query(sql))).toContain("too much memory");
  });
});
