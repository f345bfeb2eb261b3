import { expect, test } from "vitest";
import {
  faceOf,
  filtersOf,
  type GridRequest,
  type GridResult,
  gridOf,
  inOrder,
  ordersOf,
} from "../../../lib/experiment/report/grid.ts";
import { gridSection } from "../../../lib/experiment/report/grid-html.ts";

const CELLS = ["a", "b"];

/** By case, each cell's replicates. `"failed"` is a failed run with no value. */
function gridFrom(values: Record<string, (number | null | "failed")[][]>, more: Partial<GridRequest<GridResult>> = {}) {
  const results = Object.entries(values).flatMap(([id, cells]) =>
    cells.flatMap((replicates, at) =>
      replicates.map((value, replicate) => ({
        cell: CELLS[at] ?? "",
        case: id,
        replicate,
        runId: `run_${id}${at}${replicate}`,
        status: value === "failed" ? value : "completed",
        metrics: { M: value === "failed" ? null : value },
        metRemovedEdge: false,
      })),
    ),
  );
  return gridOf({ metric: "M", direction: "maximize", cells: CELLS, results, ...more });
}

const VALUES = { c10: [[1], [1]], c2: [[1, 0], [1]], c3: [[0], [0]], c4: [["failed" as const], [1]], c5: [[null], []] };
const idsOf = (rows: { id: string }[]) => rows.map(({ id }) => id).join(" ");

test("each filter keeps its cases, and says how many", () => {
  const changes = [{ cell: "b", worse: [{ case: "c3", before: 1 }], better: [] }];
  const rows = gridFrom(VALUES, { changes });
  expect(filtersOf(rows).map(({ label, keeps }) => `${label}: ${idsOf(rows.filter(keeps))}`)).toEqual([
    "All cases (5): c2 c3 c4 c5 c10",
    "Got worse (1): c3",
    "Cells disagree (1): c2",
    "Below the best (2): c2 c3",
    "A run failed (1): c4",
    "A value is missing (2): c4 c5",
  ]);
  expect(rows[1]?.squares.map((square) => square && faceOf("M", square))).toEqual([
    { text: "0", description: "0", tone: "bad" },
    { text: "0 ▼", description: "0, worse than 1", tone: "bad" },
  ]);
});

test("the orders follow the metric's direction", () => {
  const ordered = (direction: "maximize" | "minimize", key: string) => {
    const rows = gridFrom({ low: [[1], [2]], mixed: [[9], [1]], high: [[8], [7]] }, { direction });
    return ordersOf(rows, CELLS).flatMap((order) => (order.key === key ? idsOf(inOrder(rows, order)) : []));
  };
  expect(["worst", "best", "spread", "cell-1"].flatMap((key) => ordered("maximize", key))).toEqual([
    "low mixed high",
    "high mixed low",
    "mixed high low",
    "mixed low high",
  ]);
  expect(ordered("minimize", "worst")).toEqual(["high mixed low"]);
});

test("cases that all score 0 are all short of the best", () => {
  const rows = gridFrom({ only: [[0], [0]] });
  expect(filtersOf(rows).map(({ key }) => key)).toEqual(["all", "short"]);
});

test("a report of 100,000 results keeps the worst cases, says so, and stays a few megabytes", () => {
  const rows = gridFrom(
    Object.fromEntries(Array.from({ length: 50_000 }, (_, at) => [`c${at}`, [[1], [at === 49_999 ? 0 : 1]]])),
  );
  const html = gridSection({
    metric: "M",
    cells: CELLS.map((label) => ({ label, levels: {} })),
    rows,
    texts: new Map(),
  });
  expect(html).toContain("These are the 6,000 worst of 50,000 cases");
  expect(/<th scope="row">(\w+)/.exec(html)?.[1]).toBe("c49999");
  expect(html.length).toBeLessThan(5_000_000);
});
