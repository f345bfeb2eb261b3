import type { Platform, Storage } from "../../platform/platform.ts";
import { agentNodes } from "../../protocol/agent.ts";
import { readConversation } from "../../store/conversation.ts";
import { isAnyOpen } from "../../store/parks.ts";
import type { RunError, RunRecord } from "../../store/runs.ts";
import { openParkOfTurn, openParksOfTurns, parkedTurns, parkOfTurn } from "../park/of-turns.ts";
import { firstLimitExceeded } from "../strategy/conversation.ts";
import { STRATEGIES } from "../strategy/index.ts";
import { cacheResult } from "../strategy/recent-results.ts";
import { pageSummariesByTurn } from "../strategy/turns.ts";
import type { RunKind } from "./kind.ts";
import { summarizeProtocolRun } from "./protocol-summary.ts";
import { readSpec } from "./spec.ts";

/** A run of a protocol. Its strategy decides which turn comes next. */
export const protocolKind: RunKind = {
  async entry(storage, run) {
    const { protocol } = await readSpec(storage, run.spec);
    const { machine, firstTurn } = STRATEGIES[protocol.strategy];
    return { machine, turn: firstTurn(protocol) };
  },
  async step(task, cursor) {
    const { platform, run, journal, invocation } = task;
    const { protocol, input, staleEdges = [], pins = [] } = await readSpec(platform, run.spec);
    const workspace = { storage: platform, runId: run.id, protocol, pins };
    const context = { ...task, capUsd: protocol.limits.costUsd, cursor, protocol, input, staleEdges, workspace };
    const transition = await STRATEGIES[protocol.strategy].step(context);
    cacheResult(run, journal);
    // The data Lambda has no permission on parks. One that it journals is opened when the run stops.
    if (invocation.task !== "data") await openParkOfTurn(platform, run, journal.turn, journal.entries.at(-1));
    return transition;
  },
  summarize: summarizeProtocolRun,
  async conclude(platform, run, { outcome }) {
    if (outcome === "done") return { status: (await hasOpenPark(platform, run)) ? "awaiting_operator" : "completed" };
    return outcome === "peer_limit" ? { status: "limit_reached", error: await peerLimitOf(platform, run) } : undefined;
  },
  async transcript(storage, run) {
    const begun = new Set((await pageSummariesByTurn(storage, run.id)).keys());
    const { protocol } = await readSpec(storage, run.spec);
    const endedAt = run.status === "cancelled" || run.status === "limit_reached" ? run.stoppedAt : undefined;
    return STRATEGIES[protocol.strategy].transcript({ storage, runId: run.id, begun, protocol, endedAt });
  },
  parkedTurns: readParkedTurns,
};

async function readParkedTurns(storage: Storage, run: RunRecord): Promise<string[]> {
  return parkedTurns(await pageSummariesByTurn(storage, run.id));
}

async function hasOpenPark(platform: Platform, run: RunRecord): Promise<boolean> {
  const { protocol } = await readSpec(platform, run.spec);
  if (!agentNodes(protocol).some(([, node]) => node.mayPark)) return false;
  const turns = await readParkedTurns(platform, run);
  await openParksOfTurns(platform, run, turns);
  return isAnyOpen(
    platform,
    turns.map((turn) => parkOfTurn(run, turn)),
  );
}

async function peerLimitOf(platform: Platform, run: RunRecord): Promise<RunError | undefined> {
  const exceeded = firstLimitExceeded(await readConversation(platform, run.id));
  const limit = exceeded?.rejection.replace(/_(.)/, (_, letter: string) => letter.toUpperCase());
  return (
    exceeded && {
      code: exceeded.rejection,
      message: `An ask was rejected, as it would have passed limits.${limit}`,
      node: exceeded.from,
    }
  );
}
