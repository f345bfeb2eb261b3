import { isPython, nodeOf } from "../../protocol/agent.ts";
import { appendPage } from "../../store/journal.ts";
import { JobPending, pythonOnRunner, scriptJobId } from "../job/python.ts";
import { whilePending } from "../job/queue.ts";
import { takeOver } from "../reuse/take-over.ts";
import { whileCurrent } from "../turn/watch.ts";
import type { Transition } from "./cursor.ts";
import { planAfter, type StepContext } from "./plan.ts";
import { readUpstream } from "./sources.ts";
import { outcomeOf } from "./strategy.ts";
import { placeOf } from "./turns.ts";

/** A runner's report starts no new execution of a run that may have other calls in flight, so its turn must look. */
const POLL_SECONDS = 2;

/** A script or a score node. It changes nothing but its own journal, so running it twice is harmless. */
export async function runComputation(step: StepContext): Promise<Transition> {
  const transition = (await takeOver(step)) ?? (await compute(step));
  return step.mayFanOut && transition.outcome === "wait" ? { outcome: "wait", waitSeconds: POLL_SECONDS } : transition;
}

async function compute(step: StepContext): Promise<Transition> {
  const { platform, run, journal, protocol, workspace, invocation } = step;
  const last = journal.entries.at(-1);
  if (planAfter(run, journal.turn, last).type !== "ready") return outcomeOf(journal);
  const place = placeOf(journal.turn);
  const { node } = place;
  const declared = nodeOf(protocol, node);
  if (declared.type !== "script" && declared.type !== "score")
    throw new Error(`${node} is neither a script nor a score`);
  const pool = isPython(declared) ? protocol.runner?.pool : undefined;
  const id = scriptJobId(run, journal.turn, journal.entries.filter(({ type }) => type === "failure").length);
  if (last?.type !== "computing") await appendPage(platform, journal, [{ type: "computing" }]);
  const { engine } = invocation;
  // Polling a runner's job reads no dataset, so it needs no data Lambda.
  if (!engine) return (pool === undefined ? undefined : await whilePending(platform, id)) ?? { outcome: "data" };

  const upstream = await readUpstream(step, place);
  const { timeoutSeconds } = declared;
  let runner: string | undefined;
  const onReport = (name: string): void => {
    runner = name;
  };
  const interpreter =
    pool === undefined ? undefined : pythonOnRunner(platform, { id, run, node, pool, timeoutSeconds, onReport });
  const computed = await whileCurrent(platform, run, (signal) =>
    engine.compute(workspace, node, { ...upstream, interpreter }, { signal, timeoutMs: timeoutSeconds * 1000 }),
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
  return outcomeOf(journal);
}
