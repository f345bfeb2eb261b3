import type { NodeOutput } from "../../protocol/prompt/assemble.ts";
import { readEnding } from "./results.ts";
import { type Content, readOpening, type TranscriptContext, type TranscriptItem, USER } from "./strategy.ts";
import { placeOf } from "./turns.ts";

type Turns = Pick<TranscriptContext, "storage" | "runId" | "begun">;

export function openingItem({ storage, runId, begun }: Turns, turn: string): TranscriptItem {
  const content = async (): Promise<Content | undefined> =>
    begun.has(turn) ? readOpening(storage, runId, turn) : undefined;
  return { from: USER, to: placeOf(turn).node, content };
}

/** An output that is only fields, as a script's is, shows as those. */
function textOf({ text, fields }: NodeOutput): string {
  return text === "" && Object.keys(fields).length > 0 ? JSON.stringify(fields) : text;
}

/** A turn's output, once for each receiver. A worker's report has a state, and shows the error if the worker failed. */
export function outputItems(
  context: Turns,
  turn: string,
  receivers: string[],
  kind: "handoff" | "report",
): TranscriptItem[] {
  const read = async (): Promise<Content | undefined> => {
    const ending = context.begun.has(turn) ? await readEnding(context.storage, context.runId, turn) : undefined;
    if (ending?.type === "result")
      return { text: textOf(ending), at: ending.at, ...(kind === "report" && { state: "completed" }) };
    return ending && kind === "report" ? { text: ending.message, at: ending.at, state: "failed" } : undefined;
  };
  let reading: ReturnType<typeof read> | undefined;
  const content = (): ReturnType<typeof read> => {
    reading ??= read();
    return reading;
  };
  return receivers.map((to) => ({ from: placeOf(turn).node, to, of: turn, content }));
}
