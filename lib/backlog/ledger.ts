import { type Decision, decisionsOf, type Ledger, type LedgerEntry } from "../store/ledgers.ts";

export type Finding = Pick<LedgerEntry, "kind" | "text" | "story">;

/** The key by which duplicates are found. A deferred story has one open entry, whatever the reason each time. */
function identityOf({ kind, text, story }: Finding): string {
  return `${kind} ${kind === "story" ? story : text.toLowerCase().replace(/\s+/g, " ").replace(/\.$/, "")}`;
}

/** A finding that is already open adds nothing. One that comes back after it was closed is a new entry. */
export function withFindings(ledger: Ledger, findings: readonly Finding[]): Ledger {
  if (findings.length === 0) return ledger;
  const open = new Set(ledger.filter(({ status }) => status === "open").map(identityOf));
  const entries = [...ledger];
  const createdAt = new Date().toISOString();
  for (const finding of findings) {
    if (open.has(identityOf(finding))) continue;
    open.add(identityOf(finding));
    entries.push({ id: `DW-${entries.length + 1}`, ...finding, status: "open", createdAt });
  }
  return entries;
}

/** A story's commit closes the entries that it names, and the one that its own deferral made. */
export function withClosed(ledger: Ledger, key: string, ids: readonly string[]): Ledger {
  const named = new Set(ids);
  const closes = ({ id, status, kind, story }: LedgerEntry): boolean =>
    status === "open" && (named.has(id) || (kind === "story" && story === key));
  if (!ledger.some(closes)) return ledger;
  return ledger.map((entry) => (closes(entry) ? { ...entry, status: "closed", closedBy: key } : entry));
}

/** Adds a question to the entry, and keeps the earlier ones with their answers. */
export function withDecision(entry: LedgerEntry, decision: Decision): LedgerEntry {
  const earlier = decisionsOf(entry);
  return { ...entry, decision, earlierDecisions: earlier.length > 0 ? earlier : undefined };
}

export function findingsOf(story: string, texts: readonly string[]): Finding[] {
  return texts.map((text) => ({ kind: "finding", text, story }));
}
