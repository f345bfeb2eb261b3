import { api, unwrap } from "../api.ts";
import type { ResultQuery } from "./queries.ts";

async function csvOf(name: string, query: ResultQuery): Promise<Blob> {
  const parts: string[] = [];
  let cursor: string | undefined;
  do {
    const call = api.GET("/v1/experiments/{name}/results", {
      params: { path: { name }, query: { ...query, cursor } },
      headers: { accept: "text/csv" },
      parseAs: "text",
    });
    const text = await unwrap(call);
    // Every page starts with the header row, which is always one line.
    parts.push(cursor === undefined ? text : text.slice(text.indexOf("\n") + 1));
    cursor = (await call).response.headers.get("consort-next-cursor") || undefined;
  } while (cursor !== undefined);
  return new Blob(parts, { type: "text/csv" });
}

/** Saves every page of an experiment's results as one file, or nothing if a page fails. */
export async function downloadCsv(name: string, query: ResultQuery): Promise<void> {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await csvOf(name, query));
  link.download = `${name}.csv`;
  link.click();
  URL.revokeObjectURL(link.href);
}
