import { expect, test } from "vitest";
import { withDecision } from "../../lib/backlog/ledger.ts";
import { backlogSchema } from "../../lib/backlog/schema.ts";
import { entriesToTriage } from "../../lib/backlog/triage.ts";
import { ledgerLines } from "../../lib/clients/cli/text/backlog.ts";
import type { LedgerEntry } from "../../lib/store/ledgers.ts";

const backlog = backlogSchema.parse({ name: "b", model: "fake/model", stories: [] });

function entry(id: string, answers: string[]): LedgerEntry {
  const found: LedgerEntry = { id, kind: "finding", text: "Slow", story: "a", status: "open", createdAt: "" };
  return answers.reduce(
    (before, answer, index) => withDecision(before, { parkId: `park_${index}`, question: `Q${index}?`, answer }),
    found,
  );
}

test.each([
  [2, ["DW-1", "DW-2"]],
  [30, ["DW-1"]],
  [60, ["DW-1"]],
])("%i long answers on each entry count towards a triage's size, and never leave it nothing", (count, ids) => {
  const answers = Array(count).fill("x".repeat(4000));
  expect(entriesToTriage(backlog, [entry("DW-1", answers), entry("DW-2", answers)]).map(({ id }) => id)).toEqual(ids);
});

test.each([
  ["decision", "Q1?"],
  ["skipped", "Small"],
] as const)("the command line prints each question once, before its answer, after the verdict %s", (verdict, note) => {
  const sorted = { ...entry("DW-1", ["A0", "A1"]), triage: { runId: "run_1", verdict, note, at: "" } };
  expect(JSON.stringify(ledgerLines([sorted])).match(/[QA]\d/g)).toEqual(["Q0", "A0", "Q1", "A1"]);
});
