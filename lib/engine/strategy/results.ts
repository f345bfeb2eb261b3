import pMap from "p-map";
import type { Storage } from "../../platform/platform.ts";
import type { Dated, EntryOf } from "../../store/entries.ts";
import { readEndPage } from "../../store/journal.ts";

export type Ending = Dated<EntryOf<"result" | "failure">>;

/** How a turn ended, if it has. */
export async function readEnding(storage: Storage, runId: string, turn: string): Promise<Ending | undefined> {
  const last = (await readEndPage(storage, runId, turn, "last")).at(-1);
  return last?.type === "result" || last?.type === "failure" ? last : undefined;
}

export type Endings = { outputs: Map<string, EntryOf<"result">>; failures: Map<string, string> };

/** How these nodes ended, each in the turn that `turnOf` names. */
export async function readEndings(
  storage: Storage,
  runId: string,
  nodes: string[],
  turnOf: (node: string) => string = (node: string): string => node,
): Promise<Endings> {
  const endings: Endings = { outputs: new Map(), failures: new Map() };
  const read = async (node: string): Promise<void> => {
    const ending = await readEnding(storage, runId, turnOf(node));
    if (ending?.type === "result") endings.outputs.set(node, ending);
    if (ending?.type === "failure") endings.failures.set(node, ending.message);
  };
  await pMap(new Set(nodes), read, { concurrency: 16 });
  return endings;
}
