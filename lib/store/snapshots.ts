import { randomBytes } from "node:crypto";
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { pace } from "../base/pace.ts";
import type { Storage } from "../platform/platform.ts";
import { folderPath, SNAPSHOT_FOLDER } from "./layout.ts";
import { measuredSchema, type ResultRow, replicatePosition, resultStatusSchema } from "./results.ts";

// A snapshot holds all of an experiment's results without their answers, in one blob. It is only a cache.

/** How far the writers of results had got. Every later change is past it. */
const markSchema = z.object({
  /** The experiment's latest sweep. */
  sweep: z.string().optional(),
  /** That sweep, and any earlier one that still had jobs in flight. */
  open: z.array(z.object({ id: z.string(), next: z.number(), inFlight: z.array(z.number()) })),
  /** The length of the log of results measured elsewhere. */
  external: z.number(),
});
export type Mark = z.infer<typeof markSchema>;

const progressSchema = z.object({
  mark: markSchema,
  /** Set until the first scan of the results has ended: the position that it has reached. */
  scanned: z.string().optional(),
  /** The positions of results that changed before the mark, and have yet to be read. */
  due: z.array(z.string()),
});

/** `rows` are by position, and in its order. */
export type Snapshot = z.infer<typeof progressSchema> & { rows: Map<string, ResultRow> };

/** What many rows have in common: a fingerprint, a cell's label and levels, and a sweep. */
const groupSchema = z.tuple([z.string(), z.string(), z.array(z.tuple([z.string(), z.string()])), z.string()]);
const headSchema = progressSchema.extend({ version: z.literal(1), groups: z.array(groupSchema) });

const packedSchema = z.tuple([
  z.number(),
  z.string(),
  z.number(),
  z.string().nullable(),
  z.string(),
  resultStatusSchema,
  z.number().nullable(),
  z.number(),
  z.number(),
  z.record(z.string(), z.number().nullable()),
  measuredSchema.nullable(),
]);
const lineSchema = z.array(packedSchema);
type Group = z.infer<typeof groupSchema>;
type Packed = z.infer<typeof packedSchema>;

const [SCRIPTED, MET_REMOVED_EDGE, EXTERNAL] = [1, 2, 4];
const ROWS_PER_LINE = 1000;

function pack(row: ResultRow, group: number): Packed {
  const { caseHash, replicate, runId, status, costUsd, failedBefore, judged, measured = null } = row;
  const flags = +row.scripted * SCRIPTED + +row.metRemovedEdge * MET_REMOVED_EDGE + +row.external * EXTERNAL;
  return [group, caseHash, replicate, row.case ?? null, runId, status, costUsd, flags, failedBefore, judged, measured];
}

function unpack(packed: Packed, groups: Group[]): ResultRow {
  const [group, caseHash, replicate, id, runId, status, costUsd, flags, failedBefore, judged, measured] = packed;
  const [fingerprint = "", cell = "", levels = [], sweepId = ""] = groups[group] ?? [];
  return {
    fingerprint,
    caseHash,
    replicate,
    cell,
    levels,
    case: id ?? undefined,
    runId,
    sweepId,
    status,
    costUsd,
    scripted: (flags & SCRIPTED) > 0,
    metRemovedEdge: (flags & MET_REMOVED_EDGE) > 0,
    external: (flags & EXTERNAL) > 0,
    failedBefore,
    judged,
    measured: measured ?? undefined,
  };
}

/** Returns the blob's key, which is never used twice. The text is in lines, so that it can be worked on in pieces. */
export async function writeSnapshot({ blobs }: Storage, name: string, { rows, ...rest }: Snapshot): Promise<string> {
  const groups = new Map<string, number>();
  const groupOf = ({ fingerprint, cell, levels, sweepId }: ResultRow): number => {
    const text = JSON.stringify([fingerprint, cell, levels, sweepId] satisfies Group);
    const index = groups.get(text) ?? groups.size;
    groups.set(text, index);
    return index;
  };
  const [all, lines]: [ResultRow[], string[]] = [[...rows.values()], []];
  for (let start = 0; start < all.length; start += ROWS_PER_LINE) {
    await pace();
    lines.push(JSON.stringify(all.slice(start, start + ROWS_PER_LINE).map((row) => pack(row, groupOf(row)))));
  }
  const head = JSON.stringify({ version: 1, ...rest, groups: Array.from(groups.keys(), (text) => JSON.parse(text)) });
  const key = `${folderPath(["experiment", name, SNAPSHOT_FOLDER])}/${randomBytes(16).toString("hex")}.gz`;
  await blobs.put(key, await promisify(gzip)([head, ...lines].join("\n"), { level: 1 }));
  return key;
}

export function deleteSnapshot({ blobs }: Storage, key: string): Promise<void> {
  return blobs.delete(key);
}

const snapshots = new LRUCache<string, Snapshot>({
  max: 50,
  maxSize: 150_000,
  sizeCalculation: ({ rows }) => Math.min(150_000, rows.size + 1),
});

/** Undefined if it has been replaced, or is of another version. Callers share the result, and must not change it. */
export async function readSnapshot({ blobs }: Storage, key: string | undefined): Promise<Snapshot | undefined> {
  if (key === undefined || snapshots.has(key)) return snapshots.get(key ?? "");
  const bytes = await blobs.get(key);
  if (!bytes) return undefined;
  const [first = "", ...lines] = (await promisify(gunzip)(bytes)).toString().split("\n");
  const head = headSchema.safeParse(JSON.parse(first)).data;
  if (!head) return undefined;
  const snapshot: Snapshot = { ...progressSchema.parse(head), rows: new Map() };
  for (const line of lines) {
    await pace();
    for (const packed of lineSchema.parse(JSON.parse(line))) {
      const row = unpack(packed, head.groups);
      snapshot.rows.set(replicatePosition(row), row);
    }
  }
  snapshots.set(key, snapshot);
  return snapshot;
}
