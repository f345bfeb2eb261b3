import pMap from "p-map";
import type { Storage } from "../platform/platform.ts";
import { type Dated, type EntryOf, lastOf } from "../store/entries.ts";
import { readEndPage } from "../store/journal.ts";

export type Result = Dated<EntryOf<"result">>;

export async function readResult(storage: Storage, runId: string, turn: string): Promise<Result | undefined> {
  return lastOf(await readEndPage(storage, runId, turn, "last"), "result");
}

/** The results of those of `turns` that have one. */
export async function readResults(storage: Storage, runId: string, turns: string[]): Promise<Map<string, Result>> {
  const read = async (turn: string): Promise<[string, Result][]> => {
    const result = await readResult(storage, runId, turn);
    return result ? [[turn, result]] : [];
  };
  return new Map((await pMap(new Set(turns), read, { concurrency: 16 })).flat());
}
