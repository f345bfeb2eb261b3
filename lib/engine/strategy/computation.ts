import { isPython, nodeOf } from "../../protocol/agent.ts";
import { ancestors } from "../../protocol/graph.ts";
import { appendPage } from "../../store/journal.ts";
import { JobPending, pythonOnRunner, scriptJobId } from "../job/python.ts";
import { whilePending } from "../job/queue.ts";
import { whileCurrent } from "../turn/watch.ts";
import type { Transition } from "./cursor.ts";
import { readEndings } from "./results.ts";
import type { StepContext } from "./strategy.ts";

/** A script or a score node. It changes nothing but its own journal, so running it twice is harmless. */
export async function runComputation(step: StepContext): Promise<Transition> {
  const { platform, run, journal, protocol, input, workspace, invocation } = step;
  const last = journal.entries.at(-1);
  if (last?.type === "result") return { outcome: "done" };
  if (last?.type === "failure" && last.round >= run.round) return { outcome: "failed" };
  const node = journal.turn;
  const pool = isPython(nodeOf(protocol, node)) ? protocol.runner?.pool : undefined;
  const id = scriptJobId(run, node, journal.entries.filter(({ type }) => type === "failure").length);
  if (last?.type !== "computing") await appendPage(platform, journal, [{ type: "computing" }]);
  const { engine } = invocation;
  // Polling a runner's job reads no dataset, so it needs no data Lambda.
  if (!engine) return (pool === undefined ? undefined : await whilePending(platform, id)) ?? { outcome: "data" };

  const { outputs } = await readEndings(platform, run.id, ancestors(protocol, node));
  const { timeoutSeconds } = nodeOf(protocol, node);
  let runner: string | undefined;
  const onReport = (name: string): void => {
    runner = name;
  };
  const interpreter =
    pool === undefined ? undefined : pythonOnRunner(platform, { id, run, node, pool, timeoutSeconds, onReport });
  const computed = await whileCurrent(platform, run, (signal) =>
    engine.compute(
      workspace,
      node,
      { inputs: input, outputs, interpreter },
      { signal, timeoutMs: timeoutSeconds * 1000 },
    ),
  ).catch((error: unknown) => {
    if (error instanceof JobPending) return error;
    throw error;
  });
  if (computed instanceof JobPending) return computed.transition;
  if (computed.type === "aborted") return { outcome: "stopped" };
  await appendPage(platform, journal, [
    computed.type === "error"
      ? { type: "failure", code: computed.code, message: computed.message, round: run.round }
      : { type: "result", text: "", fields: computed.fields, caveats: computed.caveats, logs: computed.logs, runner },
  ]);
  return { outcome: journal.entries.at(-1)?.type === "result" ? "done" : "failed" };
}
