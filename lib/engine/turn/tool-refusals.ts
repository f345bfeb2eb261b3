import { ONLY_FINISH_LEFT } from "../../protocol/prompt/finish-wording.ts";
import { NO_MORE_PEERS, withheld } from "../../protocol/prompt/wording.ts";
import { type BoundTool, type Dated, lastOf } from "../../store/entries.ts";
import { exchangeOf, iterations } from "./exchange.ts";

// Claude refuses its own replayed thinking if the list of tools has changed. So a call offers all of a turn's tools or
// none, and a tool that may no longer be used stays on the list and answers with an error.

const MAX_REJECTED_REPLIES = 2;

/**
 * The error for a tool that the next reply may not use; undefined if it may. A model that was told of a limit and asked
 * again loses its peers. One that is out of iterations keeps `finish` for one call, to say what it leaves undone.
 */
export function toolRefusals(
  entries: readonly Dated[],
  maxIterations: number,
): (source: BoundTool["source"]) => string | undefined {
  const isOutOfIterations = iterations(entries) >= maxIterations;
  const rejected = exchangeOf(entries).flatMap((entry) =>
    entry.type === "tool_result" && entry.overLimit ? [entry.reply] : [],
  );
  const mayAsk = new Set(rejected).size < MAX_REJECTED_REPLIES;
  return (source) => {
    if (isOutOfIterations && !("finish" in source)) return withheld(maxIterations);
    return "peer" in source && !mayAsk ? NO_MORE_PEERS : undefined;
  };
}

/** The tools of the next call, and what the model must be told about them. Once it has none, it never has any again. */
export function toolsOnOffer(
  entries: readonly Dated[],
  maxIterations: number,
): { tools: BoundTool[]; notice?: string } {
  const tools = lastOf(entries, "tools")?.tools ?? [];
  const left = maxIterations - iterations(entries);
  const refusalOf = toolRefusals(entries, maxIterations);
  if (left < 0 || tools.every(({ source }) => refusalOf(source) !== undefined)) return { tools: [] };
  return left === 0 ? { tools, notice: ONLY_FINISH_LEFT } : { tools };
}
