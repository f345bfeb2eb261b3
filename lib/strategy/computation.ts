import { nodeOf } from "../protocol/agent.ts";
import { ancestors } from "../protocol/graph.ts";
import { appendPage } from "../store/journal.ts";
import { whileCurrent } from "../turn/watch.ts";
import type { Move } from "./cursor.ts";
import { readEndings } from "./results.ts";
import type { Step } from "./strategy.ts";

/** A script or a score node. It changes nothing but its own journal, so running it twice is harmless. */
export async function workComputation(step: Step): Promise<Move> {
  const { platform, run, journal, protocol, input, workspace, invocation } = step;
  const last = journal.entries.at(-1);
  if (last?.type === "result") return { outcome: "done" };
  if (last?.type === "failure" && last.round >= run.round) return { outcome: "failed" };
  if (last?.type !== "computing") await appendPage(platform, journal, [{ type: "computing" }]);
  const { engine } = invocation;
  if (!engine) return { outcome: "data" };

  const { outputs } = await readEndings(platform, run.id, ancestors(protocol, journal.turn));
  const timeoutMs = nodeOf(protocol, journal.turn).timeoutSeconds * 1000;
  const computed = await whileCurrent(platform, run, (signal) =>
    engine.compute(workspace, journal.turn, { inputs: input, outputs }, { signal, timeoutMs }),
  );
  if (computed.type === "aborted") return { outcome: "stopped" };
  await appendPage(platform, journal, [
    computed.type === "error"
      ? { type: "failure", code: computed.code, message: computed.message, round: run.round }
      : { type: "result", text: "", fields: computed.fields, caveats: computed.caveats, logs: computed.logs },
  ]);
  return { outcome: journal.entries.at(-1)?.type === "result" ? "done" : "failed" };
}
