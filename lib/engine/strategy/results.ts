import pMap from "p-map";
import type { Storage } from "../../platform/platform.ts";
import type { Dated, Entry, EntryOf } from "../../store/entries.ts";
import { readEndPage } from "../../store/journal.ts";
import type { Failed, PlanContext } from "./plan.ts";

export type Ending = Dated<EntryOf<"result" | "failure">>;

/** How a turn ended, if it has. */
export async function readEnding(storage: Storage, runId: string, turn: string): Promise<Ending | undefined> {
  const last = (await readEndPage(storage, runId, turn, "last")).at(-1);
  return last?.type === "result" || last?.type === "failure" ? last : undefined;
}

/** The failure of a turn inside a container, as the container's own. */
export async function failureAt({ run, progress }: PlanContext, { turn }: Failed, preface: string): Promise<Entry> {
  const last = await progress.last(turn);
  // A duplicate task may have gone on with it since the plan was made.
  const { code, message } = last?.type === "failure" ? last : { code: "interrupted", message: "Resume the run" };
  return { type: "failure", code, message: `${preface}: ${message}`, round: run.round };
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
