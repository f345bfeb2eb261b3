import type { paths, Schemas } from "../client/index.ts";
import { readPages } from "./backend/pages.ts";
import type { Cli } from "./cli.ts";

const RESULTS = "/v1/experiments/{name}/results";

export type ResultQuery = NonNullable<paths[typeof RESULTS]["get"]["parameters"]["query"]>;

const PAGE_SIZE = 1000;

// The API takes 100 cases at a time, and API Gateway a URL of about 10 KB.
const MOST_CASES = 100;
const MOST_URL_CHARACTERS = 4000;

/** Splits case ids into as many lists as it takes requests to name them. */
export function caseBatches(ids: string[]): string[][] {
  const batches: string[][] = [];
  let room = 0;
  for (const id of ids) {
    const { length } = new URLSearchParams({ case: id }).toString();
    const last = batches.at(-1);
    if (last && last.length < MOST_CASES && length <= room) last.push(id);
    else {
      batches.push([id]);
      room = MOST_URL_CHARACTERS;
    }
    room -= length;
  }
  return batches;
}

/** All the results of each query in turn. */
export async function readResults(cli: Cli, name: string, queries: ResultQuery[]): Promise<Schemas["Result"][]> {
  const pages = [];
  for (const query of queries) {
    const { items } = await readPages(cli.connect(), async (client, { cursor }) => {
      const params = { path: { name }, query: { ...query, cursor, limit: PAGE_SIZE } };
      const { data, ...reply } = await client.GET(RESULTS, { params });
      // The route's other answer, text, comes only when CSV is asked for.
      return { ...reply, data: typeof data === "string" ? undefined : data };
    });
    pages.push(items);
  }
  return pages.flat();
}

/** Prints the header row once, even with no query. Every page starts with it, and it is always one line. */
export async function printCsv(cli: Cli, name: string, columns: ResultQuery, queries: ResultQuery[]): Promise<void> {
  let hasHeader = false;
  // No sweep has this id, so its page is the header alone.
  for (const query of queries.length > 0 ? queries : [{ ...columns, sweep: "-" }]) {
    let cursor: string | undefined;
    do {
      const params = { path: { name }, query: { ...query, cursor } };
      const text = await cli.connect().retry(async (client) => {
        const reply = await client.GET(RESULTS, { params, headers: { accept: "text/csv" }, parseAs: "text" });
        cursor = reply.response.headers.get("consort-next-cursor") || undefined;
        return reply;
      });
      const rows = hasHeader ? text.slice(text.indexOf("\n") + 1) : text;
      if (rows) cli.terminal.printExactly(rows);
      hasHeader = true;
    } while (cursor !== undefined);
  }
}
