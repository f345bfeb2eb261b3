import { withScratch } from "../../../base/scratch.ts";
import { DataError } from "../files.ts";
import { identifier, literal, parquet } from "../sql.ts";
import { lock } from "./lock.ts";
import { type ResultColumn, StatementFailed, type TextRow, withDatabaseProcess } from "./process.ts";
import { checkSelect } from "./select.ts";

/** A Parquet file as a table. The database may open all of the file, so `columns` can't hide a secret column. */
export type Source = { file: string; columns?: string[] };

export type SandboxRequest = {
  sql: string;
  tables: Record<string, Source>;
  /** The one file that `run` may write. */
  outFile?: string;
  scratchDir: string;
};

/** An agent's SELECT, checked and ready in a locked database. */
export type Select = {
  columns: ResultColumn[];
  /** The SELECT as a table, whose columns are `#1`, `#2`, … */
  table: string;
  /** Runs one of Consort's own statements over `table`. A failure is reported as the SELECT's. */
  run(statement: string): Promise<TextRow[]>;
};

/** The only way that an agent's SQL is run. Whatever is wrong with it is a `DataError`. */
export function withSelect<T>(
  { sql, tables, outFile, scratchDir }: SandboxRequest,
  signal: AbortSignal,
  work: (select: Select) => Promise<T>,
): Promise<T> {
  return withScratch(scratchDir, (spillDir) =>
    withDatabaseProcess(spillDir, signal, async (database) => {
      const named = await checkSelect(database, sql, Object.keys(tables));
      const sources = Object.entries(tables).filter(([name]) => named.has(name));
      await lock(database, [...sources.map(([, { file }]) => file), ...(outFile ? [outFile] : [])]);
      for (const [name, { file, columns }] of sources) {
        const shown = columns?.map(identifier).join(", ") ?? "*";
        await database.run(`CREATE VIEW ${identifier(name)} AS SELECT ${shown} FROM ${parquet(file)}`);
      }

      return work({
        columns: await blameAgent(database.plan(sql), (message) => message),
        // Quoted as a string, so that no comment or semicolon in the SELECT can affect the enclosing statement.
        table: `query(${literal(sql)})`,
        run: (statement) => blameAgent(database.run(statement), withoutExcerpt),
      });
    }),
  );
}

async function blameAgent<T>(result: Promise<T>, reword: (message: string) => string): Promise<T> {
  try {
    return await result;
  } catch (error) {
    throw error instanceof StatementFailed ? new DataError(reword(error.message)) : error;
  }
}

/** DuckDB ends a message with an excerpt of the statement, which here is not the one that the agent wrote. */
function withoutExcerpt(message: string): string {
  return message.replace(/\s*\nLINE \d+:.*/s, "");
}
