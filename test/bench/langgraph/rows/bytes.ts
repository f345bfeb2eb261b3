import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { scanFolder } from "../../../support/sqlite.ts";
import type { Arena } from "../arena.ts";
import { IDIOMS, STORES } from "../contenders.ts";
import { timed } from "../race.ts";
import { type Finding, mb } from "../report.ts";
import { itemBytes, sum } from "../tables.ts";
import { chainOf } from "../workload.ts";

async function objectBytes(folder: string): Promise<number> {
  const paths = (await readdir(folder, { recursive: true })).filter((path) => path.startsWith("blobs"));
  const entries = await Promise.all(paths.map((path) => stat(join(folder, path))));
  return sum(entries.filter((entry) => entry.isFile()).map((entry) => entry.size));
}

export async function measure(arena: Arena): Promise<Finding> {
  const folder = await arena.folder();
  const script = await arena.record(await arena.consort(folder), chainOf(100));
  await arena.clear();
  const ours = sum(scanFolder(folder).map(itemBytes)) + (await objectBytes(folder));

  const lines = [];
  for (const [idiom, kept] of Object.entries(IDIOMS)) {
    const theirs = [];
    for (const store of STORES) {
      const contender = await arena.langGraph(store, idiom);
      await contender.define(script);
      const { failure } = await timed(arena, contender, script);
      theirs.push(`${store} ${failure ?? mb(await contender.bytes())}`);
    }
    lines.push({
      measure: `Bytes stored for 100 turns; LangGraph keeps ${kept}`,
      consort: mb(ours),
      langGraph: theirs.join("; "),
      target: "at most 0.6 MB",
      isMet: ours <= 600_000,
    });
  }
  const method =
    "Bytes stored are logical, not files on disk: every item's attribute names and values, every SQLite row's values " +
    "and every object, after one run on an empty store, without indexes. Consort's include the protocol and every " +
    "prompt; LangGraph's hold no prompt.";
  return { lines, notes: [method] };
}
