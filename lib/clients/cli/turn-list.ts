import type { Schemas } from "../client/index.ts";
import { itemsText } from "../client/turns.ts";
import { readPages } from "./backend/pages.ts";
import type { Cli } from "./cli.ts";
import { spendingCells } from "./text/reuse.ts";
import { nodeStatusText } from "./text/run.ts";
import { columns, styled, type Text } from "./text/text.ts";

type Turn = Schemas["Turn"];

const MOST_LISTED = 100;

/** A node's passes, or else its items. Of many, it lists the first, and the first that failed. */
export async function turnLines(cli: Cli, runId: string, node: Schemas["Node"]): Promise<Text[]> {
  if (node.passes === undefined && !node.items?.total) return [];
  const kind = node.passes === undefined ? "item" : "pass";
  const path = { id: runId, node: node.id };
  const read = (status?: Turn["status"]): Promise<{ items: Turn[]; nextCursor: string | null }> =>
    readPages(
      cli.connect(),
      (client, paging) =>
        client.GET("/v1/runs/{id}/nodes/{node}/turns", { params: { path, query: { ...paging, kind, status } } }),
      MOST_LISTED,
    );
  const first = await read();
  const failed = first.nextCursor ? (await read("failed")).items : [];
  const turns = [...new Map([...first.items, ...failed].map((turn) => [turn.turn, turn])).values()];
  const example = turns.find(({ status }) => status === "failed") ?? turns[0];
  if (!example) return [];
  return [
    "",
    ...columns(turns.map(rowOf)),
    ...(first.nextCursor
      ? [styled("dim", `… only the first ${MOST_LISTED}, and the first ${MOST_LISTED} that failed`)]
      : []),
    styled("dim", `See any one with: ${cli.suggest("show", runId, example.turn)}`),
  ];
}

function rowOf({ turn, status, items, childRun, ...work }: Turn): Text[] {
  const [calls = "", tokens = "", cost = "", ...reused] = spendingCells(work);
  const own = [nodeStatusText({ status, items }), items ? `, ${itemsText(items)}` : ""];
  return [turn, own, calls, tokens, cost, [...reused, ...(childRun ? [childRun] : [])].join(", ")];
}
