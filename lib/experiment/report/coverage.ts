import { type Savings, savingsSentences } from "./savings.ts";

/** What an experiment's analyses rest on, and what they leave out. */
export type Coverage = {
  protocol: string;
  revision: number;
  cells: { finished: number; failed: number; limited?: number }[];
  pending: number;
  stale: { results: number }[];
  sweep?: { status: string; unfinished: number; stoppedAt: string | null } & Savings;
  /** How many of the results were measured elsewhere. */
  external?: number;
};

/** So that a report can still be trusted, or doubted, long after it was written. */
export function coverageSentences(writtenAt: Date, coverage: Coverage | undefined): string[] {
  const written = `Written ${dated(writtenAt)}`;
  if (!coverage) return [`${written}.`];
  const { protocol, revision, cells, pending, stale, sweep, external = 0 } = coverage;
  const finished = total(cells.map((cell) => cell.finished));
  const failed = total(cells.map((cell) => cell.failed));
  const limited = total(cells.map((cell) => cell.limited ?? 0));
  const left = total(stale.map(({ results }) => results));
  return [
    `${written}, from revision ${revision} of ${protocol}.`,
    `Results: ${finished}, of which ${failed} failed and ${limited} met a cost cap or another limit.`,
    ...(external > 0 ? [`Of the results, ${external} ${external === 1 ? "was" : "were"} measured elsewhere.`] : []),
    `Left out: ${left} stale, ${pending} pending.`,
    ...(sweep ? [sweepSentence(sweep), ...savingsSentences(sweep)] : []),
  ];
}

function sweepSentence({ status, unfinished, stoppedAt }: NonNullable<Coverage["sweep"]>): string {
  if (stoppedAt === null || status === "paused") return `The latest sweep is ${status}.`;
  const when = dated(new Date(stoppedAt));
  const cut = unfinished > 0 ? `, which cut ${unfinished} run${unfinished === 1 ? "" : "s"} short` : "";
  if (status === "limit_reached") return `The latest sweep met its cost cap on ${when}${cut}.`;
  return `The latest sweep ${status === "cancelled" ? "was cancelled" : status} on ${when}${cut}.`;
}

function total(counts: number[]): number {
  return counts.reduce((sum, count) => sum + count, 0);
}

function dated(date: Date): string {
  return `${date.toISOString().slice(0, 16).replace("T", " at ")} UTC`;
}
