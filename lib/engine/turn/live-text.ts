import { piecesOf } from "../../base/phrases.ts";
import { textBatchWriter } from "../../store/text-batches.ts";
import type { TurnContext } from "./context.ts";

/** The first text is stored at once. What follows waits this long between writes, each of which is billed. */
const BATCH_MS = 100;

/** Runs a model call, and stores the text that it reports meanwhile. Text left over at its end comes with the reply. */
export async function withLiveText<T>(
  { platform, run, journal }: TurnContext,
  call: (onText: (text: string) => void) => Promise<T>,
): Promise<T> {
  const store = textBatchWriter(platform, run.id, journal.turn, journal.pages);
  const ended = new AbortController();
  let waiting = "";
  let writing: Promise<void> | undefined;

  async function write(): Promise<void> {
    while (waiting !== "" && !ended.signal.aborted) {
      const pieces = piecesOf(waiting);
      waiting = "";
      for (const piece of pieces) if (!ended.signal.aborted) await store(piece);
      await platform.clock.sleep(BATCH_MS, ended.signal);
    }
    writing = undefined;
  }

  // `writing` then stays set, so no later batch can leave a gap in the text.
  const giveUp = (error: unknown): void =>
    platform.log.warn("Streamed text could not be stored", { runId: run.id, error: String(error) });

  try {
    return await call((text) => {
      waiting += text;
      if (waiting !== "") writing ??= write().catch(giveUp);
    });
  } finally {
    ended.abort();
    await writing;
  }
}
