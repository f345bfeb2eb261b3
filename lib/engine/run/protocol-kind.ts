import type { Platform, Storage } from "../../platform/platform.ts";
import { agentNodes } from "../../protocol/agent.ts";
import { hasConditions } from "../../protocol/branches.ts";
import { withDescendants } from "../../protocol/children.ts";
import { mayFanOut } from "../../protocol/concurrency.ts";
import { readConversation } from "../../store/conversation.ts";
import { isAnyOpen } from "../../store/parks.ts";
import type { RunRecord } from "../../store/runs.ts";
import { openParkOfTurn, openParksOfTurns, parkedTurns, parkOfTurn } from "../park/of-turns.ts";
import { answererOf, childrenTo, NO_ANSWER } from "../strategy/child.ts";
import { limitError } from "../strategy/conversation.ts";
import type { Transition } from "../strategy/cursor.ts";
import { dispatch } from "../strategy/dispatch.ts";
import { planContext, planSubrun, STRATEGIES, stepSubrun, transcriptOfSubrun } from "../strategy/index.ts";
import type { StepContext } from "../strategy/plan.ts";
import { noteProgress } from "../strategy/progress.ts";
import { nodeOfTurn, PLAN_TURN, pageSummariesByTurn, placeOf } from "../strategy/turns.ts";
import { subrunOf } from "./child-run.ts";
import type { Conclusion, RunKind } from "./kind.ts";
import { summarizeProtocolRun } from "./protocol-summary.ts";
import { readSpec, type Spec } from "./spec.ts";
import { NEEDS_ANSWER } from "./stop.ts";

/** A run of a protocol. Its strategy decides which turn comes next. */
export const protocolKind: RunKind = {
  async entry(storage, run) {
    const { protocol } = await readSpec(storage, run.spec);
    const turn = STRATEGIES[protocol.strategy].firstTurn({ prefix: "", protocol });
    return { machine: mayFanOut(protocol) ? "supervisor" : "chain", turn };
  },
  async step(task, cursor) {
    const { platform, run, journal, invocation } = task;
    const spec = await readSpec(platform, run.spec);
    const plan = (): Promise<Transition> =>
      dispatch(platform, planContext(platform, run, { prefix: "", protocol: spec.protocol }), cursor.fanOut);
    if (cursor.turn === PLAN_TURN || cursor.fanOut) return plan();
    const transition = await stepSubrun(await stepContext(task, spec));
    noteProgress(platform, run, journal);
    // The data Lambda has no permission on parks. One that it journals is opened when the run stops.
    if (invocation.task !== "data") await openParkOfTurn(platform, run, journal.turn, journal.entries.at(-1));
    // The first task is no worker, so it can plan at once, and a throttled execution gets to work in its second.
    return cursor.steps === 0 && transition.turn === PLAN_TURN ? plan() : transition;
  },
  summarize: summarizeProtocolRun,
  async conclude(platform, run, { outcome }) {
    if (outcome === "needs_answer") return pauseForAnswer(platform, run);
    if (outcome !== "done" && outcome !== "peer_limit") return undefined;
    const { protocol } = await readSpec(platform, run.spec);
    const limit = protocol.strategy === "peer" ? limitError(await readConversation(platform, run.id)) : undefined;
    if (limit) return { status: "limit_reached", error: limit };
    if (hasConditions(protocol) && !(await answererOf(planContext(platform, run, { prefix: "", protocol })))) {
      return { status: "failed", error: { ...NO_ANSWER, node: null } };
    }
    return { status: (await hasOpenPark(platform, run)) ? "awaiting_operator" : "completed" };
  },
  async transcript(storage, run) {
    const { prefix, protocol } = await subrunOf(storage, run);
    const begun = await pageSummariesByTurn(storage, run.id, prefix);
    const endedAt = run.status === "cancelled" || run.status === "limit_reached" ? run.stoppedAt : undefined;
    const isAnswered = run.status === "completed" || run.status === "awaiting_operator";
    return transcriptOfSubrun({ storage, runId: run.id, prefix, protocol, begun, endedAt, isAnswered });
  },
  parkedTurns: readParkedTurns,
};

async function stepContext(task: Parameters<RunKind["step"]>[0], spec: Spec): Promise<StepContext> {
  const { platform, run, journal } = task;
  const { staleEdges = [], pins = [] } = spec;
  const children = childrenTo(spec.protocol, placeOf(journal.turn).prefix);
  const context = planContext(platform, run, children.at(-1) ?? { prefix: "", protocol: spec.protocol });
  const call = children.length > 0 ? await context.progress.first(context.prefix.slice(0, -1)) : undefined;
  return {
    ...task,
    ...context,
    input: call?.type === "called" ? call.values : spec.input,
    workspace: { storage: platform, runId: run.id, protocol: context.protocol, pins },
    staleEdges,
    answers: spec.answers,
    mayFanOut: mayFanOut(spec.protocol),
    capUsd: spec.protocol.limits.costUsd,
    childCaps: children.flatMap(({ prefix, protocol: { name, limits } }) =>
      limits.costUsd === undefined ? [] : { child: prefix, protocol: name, usd: limits.costUsd },
    ),
  };
}

/** Plans again, inside the write that pauses the run. An answer that comes later than this wakes it. */
async function pauseForAnswer(platform: Platform, run: RunRecord): Promise<Conclusion> {
  const { protocol } = await readSpec(platform, run.spec);
  const plan = await planSubrun(planContext(platform, run, { prefix: "", protocol }));
  if (plan.type !== "waiting") return "go_on";
  const message = "It waits for a person's answer, and goes on by itself when that comes";
  return { status: "paused", error: { code: NEEDS_ANSWER, message, node: nodeOfTurn(plan.turn) } };
}

async function readParkedTurns(storage: Storage, run: RunRecord): Promise<string[]> {
  return parkedTurns(await pageSummariesByTurn(storage, run.id));
}

async function hasOpenPark(platform: Platform, run: RunRecord): Promise<boolean> {
  const { protocol } = await readSpec(platform, run.spec);
  if (
    !withDescendants(protocol)
      .flatMap(agentNodes)
      .some(([, node]) => node.mayPark)
  )
    return false;
  const turns = await readParkedTurns(platform, run);
  await openParksOfTurns(platform, run, turns);
  return isAnyOpen(
    platform,
    turns.map((turn) => parkOfTurn(run, turn)),
  );
}
