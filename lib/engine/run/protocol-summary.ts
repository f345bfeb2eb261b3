import type { Storage } from "../../platform/platform.ts";
import { walkOrder } from "../../protocol/graph.ts";
import { answeringNodes, outputSources, runFields } from "../../protocol/outputs.ts";
import type { Protocol } from "../../protocol/schema.ts";
import type { PageSummary } from "../../store/journal.ts";
import type { RunRecord, RunStatus } from "../../store/runs.ts";
import type { Summary } from "../../store/summaries.ts";
import { parkedTurns, parkOfTurn } from "../park/of-turns.ts";
import { readEndings } from "../strategy/results.ts";
import { leadingTurn, nodeOfTurn, pageSummariesByTurn, placeOf, turnAt } from "../strategy/turns.ts";
import { isActive } from "../turn/watch.ts";
import { countsForStatus, nodeStatus, totalsOf } from "./account.ts";
import { readSpec } from "./spec.ts";

const ANSWERED: RunStatus[] = ["completed", "limit_reached", "awaiting_operator"];

/** The node that gave the answer or, if none did, the one that is first in line to. */
export function answererAmong(protocol: Protocol, nodes: Summary["nodes"]): string {
  const candidates = answeringNodes(protocol);
  return candidates.find((id) => nodes[id]?.status === "completed") ?? candidates[0] ?? "";
}

export async function summarizeProtocolRun(storage: Storage, run: RunRecord): Promise<Summary> {
  const { protocol } = await readSpec(storage, run.spec);
  const turns = await pageSummariesByTurn(storage, run.id);
  const turnsByNode = new Map<string, string[]>(walkOrder(protocol).map((id) => [id, []]));
  for (const turn of turns.keys()) turnsByNode.get(nodeOfTurn(turn))?.push(turn);

  const nodes: Summary["nodes"] = {};
  for (const [id, own] of turnsByNode) {
    const statusOf = (turn: string): PageSummary | undefined =>
      turns.get(turn)?.findLast((page) => countsForStatus(run, page));
    const leading = leadingTurn(id, own);
    const last = statusOf(leading ?? id);
    const place = placeOf(leading ?? id);
    const isExhausted =
      place.passes.length > 0 && statusOf(turnAt({ ...place, isDecision: true }))?.status === "failed";
    const total = turns.get(leading ?? id)?.[0]?.itemCount;
    const items = Array.from({ length: total ?? 0 }, (_, item) => statusOf(turnAt({ ...place, item }))?.status);
    const count = (wanted: string): number => items.filter((status) => status === wanted).length;
    const isPass = (turn: string): boolean => leadingTurn(id, [turn]) !== undefined;
    nodes[id] = {
      status: nodeStatus(run, leading, isExhausted ? "failed" : last?.status),
      retry: isActive(run) ? last?.retry : undefined,
      usage: totalsOf(own.flatMap((turn) => turns.get(turn) ?? [])).usage,
      items: total === undefined ? undefined : { total, completed: count("completed"), failed: count("failed") },
      passes: place.passes.length > 0 ? own.filter(isPass).length : undefined,
    };
  }

  const answerer = answererAmong(protocol, nodes);
  const hasAnswer = ANSWERED.includes(run.status);
  const sources = [answerer, ...outputSources(protocol)].filter((id) => hasAnswer && nodes[id]?.status === "completed");
  const { outputs } = await readEndings(
    storage,
    run.id,
    sources,
    (id) => leadingTurn(id, turnsByNode.get(id) ?? []) ?? id,
  );
  const parks = parkedTurns(turns).map((turn) => parkOfTurn(run, turn));
  return {
    output: outputs.get(answerer)?.text ?? null,
    fields: hasAnswer ? runFields(protocol, answerer, (id) => outputs.get(id)?.fields) : {},
    nodes,
    ...totalsOf([...turns.values()].flat()),
    parks: parks.length > 0 ? parks : undefined,
  };
}
