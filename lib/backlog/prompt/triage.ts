import { headed } from "../../protocol/prompt/blocks.ts";
import { type Piece, trusted, untrusted } from "../../protocol/prompt/fence.ts";
import type { Assembled } from "../../protocol/prompt/message.ts";
import { decisionsOf, type Ledger, type LedgerEntry } from "../../store/ledgers.ts";
import type { Backlog } from "../schema.ts";
import { composeFor, quoteOutput } from "./story.ts";
import * as wording from "./wording.ts";

/** Each answered question and its answer, oldest first, with `gap` before both. */
function decisionLines(entry: LedgerEntry, gap: string): string[] {
  return decisionsOf(entry).flatMap(({ question, answer }) =>
    answer === undefined ? [] : `${gap}${wording.QUESTION} ${question}${gap}${wording.ANSWER} ${answer}`,
  );
}

function entryBlock(entry: LedgerEntry): Piece[] {
  const block = headed(wording.entryHeading(entry.id, entry.story), quoteOutput(entry.text));
  return [...block, ...decisionLines(entry, "\n").map((text) => untrusted(text))];
}

/** The exact messages of a triage. `problems` are those of the previous answer. */
export function assembleTriage(backlog: Backlog, entries: Ledger, problems: readonly string[]): Assembled {
  const { triage, runner } = backlog;
  const sections = [
    [trusted(triage.prompt ?? "")],
    [trusted(wording.TRIAGE_TASK)],
    ...entries.map(entryBlock),
    headed(wording.TRIAGE_PROBLEMS, quoteOutput(problems.join("\n"))),
    [trusted(wording.TRIAGE_FORMAT)],
    runner ? [trusted(wording.TRIAGE_RESULT_FILE)] : [],
  ];
  return composeFor(backlog, triage.system ?? "", sections);
}

/** A bundle's spec, with its entries in full and what a person decided about them. */
export function bundleSpec(spec: string, entries: Ledger): string {
  const lines = entries.map((entry) => `- ${entry.id}: ${entry.text}${decisionLines(entry, " ").join("")}`);
  return `${spec}\n\n${wording.BUNDLED}\n${lines.join("\n")}`.trim();
}
