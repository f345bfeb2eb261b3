import type { Storage } from "../../platform/platform.ts";
import { walkOrder } from "../../protocol/graph.ts";
import { answeringNode, outputSources, runFields } from "../../protocol/outputs.ts";
import type { RunRecord, RunStatus } from "../../store/runs.ts";
import type { Summary } from "../../store/summaries.ts";
import { parkedTurns, parkOfTurn } from "../park/of-turns.ts";
import { readEndings } from "../strategy/results.ts";
import { leadingTurn, nodeOfTurn, pageSummariesByTurn } from "../strategy/turns.ts";
import { isActive } from "../turn/watch.ts";
import { countsForStatus, nodeStatus, totalsOf } from "./account.ts";
import { readSpec } from "./spec.ts";

const ANSWERED: RunStatus[] = ["completed", "limit_reached", "awaiting_operator"];

export async function summarizeProtocolRun(storage: Storage, run: RunRecord): Promise<Summary> {
  const { protocol } = await readSpec(storage, run.spec);
  const turns = await pageSummariesByTurn(storage, run.id);
  const turnsByNode = new Map<string, string[]>(walkOrder(protocol).map((id) => [id, []]));
  for (const turn of turns.keys()) turnsByNode.get(nodeOfTurn(turn))?.push(turn);

  const nodes: Summary["nodes"] = {};
  for (const [id, own] of turnsByNode) {
    const leading = leadingTurn(id, own);
    const last = turns.get(leading ?? id)?.findLast((page) => countsForStatus(run, page));
    nodes[id] = {
      status: nodeStatus(run, leading, last?.status),
      retry: isActive(run) ? last?.retry : undefined,
      usage: totalsOf(own.flatMap((turn) => turns.get(turn) ?? [])).usage,
    };
  }

  const answerer = answeringNode(protocol);
  const hasAnswer = ANSWERED.includes(run.status);
  const sources = [answerer, ...outputSources(protocol)].filter((id) => hasAnswer && nodes[id]?.status === "completed");
  const { outputs } = await readEndings(storage, run.id, sources, (id) => leadingTurn(id, turns.keys()) ?? id);
  const parks = parkedTurns(turns).map((turn) => parkOfTurn(run, turn));
  return {
    output: outputs.get(answerer)?.text ?? null,
    fields: hasAnswer ? runFields(protocol, (id) => outputs.get(id)?.fields) : {},
    nodes,
    ...totalsOf([...turns.values()].flat()),
    parks: parks.length > 0 ? parks : undefined,
  };
}
