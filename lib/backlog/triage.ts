import type { Transition } from "../engine/strategy/cursor.ts";
import { readEnding } from "../engine/strategy/results.ts";
import type { Storage } from "../platform/platform.ts";
import type { BacklogRecord } from "../store/backlogs.ts";
import { decisionsOf, type Ledger, type LedgerEntry, readLedger } from "../store/ledgers.ts";
import { type TriageResult, triageResults } from "../store/outcomes.ts";
import { type NewPark, parkId } from "../store/parks.ts";
import { type BacklogStep, STOPPED, updateHeldBacklog } from "./context.ts";
import { withDecision } from "./ledger.ts";
import { assembleTriage, bundleSpec } from "./prompt/triage.ts";
import { reviseRecord, writeDocument } from "./record.ts";
import type { Backlog } from "./schema.ts";
import { readTriage, type TriageAnswer } from "./triage-answer.ts";
import { takeTurn } from "./turns.ts";

export const TRIAGE = "triage";

/** About 50,000 tokens, which leaves a model room to read files. */
const MAX_TRIAGE_CHARACTERS = 200_000;

type Verdict = Pick<NonNullable<LedgerEntry["triage"]>, "verdict" | "note">;

/** The open entries that await no decision, up to the limits: answered first, then least recently triaged. */
export function entriesToTriage({ triage }: Backlog, ledger: Ledger): LedgerEntry[] {
  const triagedAt = (entry: LedgerEntry): number =>
    entry.triage === undefined ? 1 : entry.triage.verdict === "decision" ? 0 : Date.parse(entry.triage.at);
  let characters = 0;
  return ledger
    .filter(({ status, decision }) => status === "open" && (!decision || decision.answer !== undefined))
    .sort((a, b) => triagedAt(a) - triagedAt(b))
    .slice(0, triage.maxEntries)
    .filter((entry, index) => {
      characters += lengthOf(entry);
      // The first is always included, or an entry over the limit would block every entry behind it.
      return index === 0 || characters <= MAX_TRIAGE_CHARACTERS;
    });
}

function lengthOf(entry: LedgerEntry): number {
  return decisionsOf(entry).reduce(
    (sum, { question, answer = "" }) => sum + question.length + answer.length,
    entry.text.length,
  );
}

function triageTurn(attempt: number): string {
  return `${TRIAGE}:${String(attempt).padStart(5, "0")}`;
}

/** What was wrong with a triage turn that has ended. */
export async function triageProblems(
  storage: Storage,
  runId: string,
  turn: string,
  entries: Ledger,
): Promise<string[]> {
  const ending = await readEnding(storage, runId, turn);
  if (ending?.type !== "result") return ending ? [ending.message] : [];
  const ids = entries.map(({ id }) => id);
  const read = readTriage(ending.text, ids);
  return Array.isArray(read) ? read : [];
}

/** Asks the agent to classify all the entries, until its answer is valid. Each resume allows `maxAttempts` more. */
export async function stepTriage(step: BacklogStep): Promise<Transition> {
  const { platform, run, backlog, entries, cursor, snapshot } = step;
  if (entries.length === 0) return { outcome: "done" };
  if (cursor.outcome !== "triage") return { outcome: "triage", turn: cursor.turn || triageTurn(1) };

  const attempt = Number(cursor.turn.split(":")[1]);
  const problems = attempt > 1 ? await triageProblems(platform, run.id, triageTurn(attempt - 1), entries) : [];
  const result = await takeTurn(step, {
    role: "triage",
    task: () => assembleTriage(backlog, entries, problems),
    draft: snapshot.tree,
    timeoutSeconds: backlog.triage.timeoutSeconds,
  });
  if ("outcome" in result) return result;
  if (result.failure !== undefined) return { outcome: "failed" };
  const ids = entries.map(({ id }) => id);
  const answer = readTriage(result.text, ids);
  if (!Array.isArray(answer)) return applyTriage(step, answer);
  const isLast = attempt >= backlog.triage.maxAttempts * (run.round + 1);
  return isLast ? { outcome: "failed" } : { outcome: "triage", turn: triageTurn(attempt + 1) };
}

async function applyTriage(step: BacklogStep, answer: TriageAnswer): Promise<Transition> {
  const { platform, run, backlog, entries } = step;
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const bundles: TriageResult["bundles"] = answer.bundles.map(({ title, spec, ids }, index) => ({
    key: `bundle-${run.id.slice(-8)}-${index + 1}`,
    title,
    spec: bundleSpec(
      spec,
      ids.flatMap((id) => byId.get(id) ?? []),
    ),
    closes: ids,
  }));
  const parks: NewPark[] = [];
  for (const { id, question, options } of answer.decisions) {
    const owed = await writeDocument(platform, backlog.name, {
      summary: byId.get(id)?.text,
      actions: [question],
      options,
    });
    parks.push({
      id: parkId(run.id, run.createdAt, id),
      runId: run.id,
      backlog: backlog.name,
      entry: id,
      tags: run.tags,
      owed,
    });
  }

  const verdicts = verdictsOf(answer, bundles);
  const parkOf = new Map(parks.map(({ entry, id }) => [entry, id]));
  const at = new Date().toISOString();
  // A run that failed may be resumed after other runs have triaged or closed its entries.
  const isUnchanged = ({ id, status, triage }: LedgerEntry): boolean =>
    status === "open" && triage?.runId === byId.get(id)?.triage?.runId;
  const triagedByThisRun = (ledger: Ledger): Set<string | undefined> =>
    new Set(ledger.filter(({ triage }) => triage?.runId === run.id).map(({ id }) => id));
  const applyVerdict = (entry: LedgerEntry): LedgerEntry => {
    const [given, park] = [verdicts.get(entry.id), parkOf.get(entry.id)];
    if (!given || !isUnchanged(entry)) return entry;
    const status = given.verdict === "resolved" ? "closed" : entry.status;
    const asked = park ? withDecision(entry, { parkId: park, question: given.note }) : entry;
    return { ...asked, status, triage: { runId: run.id, ...given, at } };
  };
  const updated = await updateHeldBacklog(step, async (current: BacklogRecord) => {
    const ledger = await readLedger(platform, current.ledger);
    if (triagedByThisRun(ledger).size > 0) return undefined;
    const next = ledger.map(applyVerdict);
    const triaged = triagedByThisRun(next);
    return reviseRecord(platform, current, { ledger: next, parks: parks.filter(({ entry }) => triaged.has(entry)) });
  });
  if (!updated) return STOPPED;
  const triaged = triagedByThisRun(await readLedger(platform, updated.ledger));
  await triageResults.put(platform, run.id, {
    bundles: bundles.filter(({ closes }) => closes.some((id) => triaged.has(id))),
    parks: parks.filter(({ entry }) => triaged.has(entry)).map(({ id }) => id),
  });
  return { outcome: "next" };
}

function verdictsOf(
  { resolved, blocked, skipped, decisions }: TriageAnswer,
  bundles: TriageResult["bundles"],
): Map<string, Verdict> {
  const given = (id: string, verdict: Verdict["verdict"], note: string): [string, Verdict] => [id, { verdict, note }];
  return new Map([
    ...resolved.map(({ id, evidence }) => given(id, "resolved", evidence)),
    ...bundles.flatMap(({ key, closes }) => closes.map((id) => given(id, "bundled", key))),
    ...blocked.map(({ id, reason }) => given(id, "blocked", reason)),
    ...skipped.map(({ id, reason }) => given(id, "skipped", reason)),
    ...decisions.map(({ id, question }) => given(id, "decision", question)),
  ]);
}
