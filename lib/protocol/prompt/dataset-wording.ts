// What a model reads about the dataset tools. As with wording.ts, golden files pin it.

import { ROW_KEY } from "../../store/tables.ts";
import type { Gate } from "../stage-schema.ts";
import type { Stage } from "../stages.ts";

/** What a node can access: its own slots by dataset name, its workers' by key, and the stages it may write. */
export type Access = { datasets: string[]; workerSlots: string[]; stages: Stage[] };

export const ARGUMENTS = {
  slot: "A dataset's name or a slot's key. May be left out if you have only one dataset",
  stage: "The id of the stage",
  sql: "Exactly one SELECT in DuckDB's dialect; WITH is allowed. Put column names in double quotes, text in single quotes",
  testSize: "The share of rows to hold out, above 0 and below 1",
  seed: "The same seed gives the same split",
  groupColumn: "Rows that have the same value in this column stay in the same half",
  target: "The column to predict, if the dataset names none",
};

export function describeDataset({ datasets, workerSlots }: Access): string {
  return lines(
    "Describe a dataset's latest accepted version: its columns with their types, missing counts, summaries and " +
      "meanings, and the sizes of its train and test halves.",
    `Your datasets: ${datasets.join(", ")}.`,
    workerSlots.length > 0 && `The workers' own versions are in the slots ${workerSlots.join(", ")}.`,
  );
}

export function query({ datasets, workerSlots }: Access): string {
  return lines(
    "Run one read-only DuckDB SELECT. The table `train` is the train half of the slot's latest accepted version, " +
      "target included. The test half is never shown. Only the first rows come back, so prefer aggregates.",
    datasets.length > 1 && otherSlots(datasets),
    workerSlots.length > 0 &&
      `The train halves of the workers' own versions are the tables ${tables(workerSlots)}, in double quotes.`,
    "Example: SELECT count(*), count(age), median(age) FROM train",
  );
}

export function transform({ datasets, stages }: Access): string {
  return lines(
    "Change the data with one DuckDB SELECT over the table `input`, which holds the features, any id column and the " +
      `key \`${ROW_KEY}\`, but not the target, which is joined back for you. Always select \`${ROW_KEY}\` unchanged.`,
    "The SELECT runs once on the train half and once on the hidden test half, where every row must come out exactly " +
      "once. So take statistics from the table `train` (the train half, with the target), never from `input`.",
    datasets.length > 1 && otherSlots(datasets),
    "The result goes to the stage's scratch, and counts only after accept_stage.",
    "Example: SELECT * EXCLUDE (notes) REPLACE (coalesce(age, (SELECT median(age) FROM train)) AS age), " +
      "weight / height AS ratio FROM input",
    "Stages that you may write:",
    ...stages.map(({ id, fixedInput }) =>
      fixedInput
        ? `- ${id}: each transform starts again from the stage's input, and replaces the last`
        : `- ${id}: each transform builds on the last; after an accept, the next starts from the stage's input again`,
    ),
  );
}

export function acceptStage({ stages }: Access): string {
  return lines(
    "Check a stage's scratch against its gate and, if it passes, make it the dataset's latest version. With no " +
      "scratch, the stage's input is checked and accepted unchanged. A refusal names the rule and the columns: " +
      "transform again, then retry. Each stage reads the accepted version of the one before it.",
    "Stages that you may write, with their gates:",
    ...stages.map(({ id, label, gate }) => `- ${label === id ? id : `${id} (${label})`}: ${gateRules(gate)}`),
  );
}

export const RESET_STAGE = "Discard a stage's scratch, so that the next transform starts from the stage's input.";

export const WORKSPACE_STATUS = "Show a dataset's accepted versions, and which of them is the latest.";

export function trainTestSplit(unsplit: readonly string[]): string {
  return lines(
    "Split a dataset, once, into a train half and a hidden test half: by group if groupColumn is given, else " +
      "stratified on a categorical target, else at random.",
    `No stage can be written before that. Given to you unsplit: ${unsplit.join(", ")}.`,
  );
}

function gateRules({ missing, columns, rows }: Gate): string {
  const rules = [
    missing === "none" && "no missing values in either half, so fill even columns that are complete in `train`",
    columns === "subset_of_input" && "only columns that the stage's input has",
    columns === "non_increasing" && "no more columns than the stage's input has",
    rows === "preserved" && "as many rows as the stage's input has",
  ];
  return rules.filter((rule) => rule !== false).join("; ") || "no gate";
}

function otherSlots(datasets: readonly string[]): string {
  return `To join another dataset's train half, write its name or slot key in double quotes: ${tables(datasets)}. Join on its columns, never on \`${ROW_KEY}\`; if it is split, only its train rows are there.`;
}

function tables(names: readonly string[]): string {
  return names.map((name) => `"${name}"`).join(", ");
}

function lines(...parts: (string | false)[]): string {
  return parts.filter((part) => part !== false).join("\n");
}
