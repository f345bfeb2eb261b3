import { z } from "zod";
import { Refusal } from "../../base/refusal.ts";
import { headOf, lineageOf, manifestOf, type Version, versionsOf } from "../../data/workspace/lineage.ts";
import { allSlots, type Slot, type Workspace } from "../../data/workspace/workspace.ts";
import { readSpec } from "../../engine/run/spec.ts";
import type { Storage } from "../../platform/platform.ts";
import type { RunRecord } from "../../store/runs.ts";
import { EMPTY_SLOT, type Manifest, readSlots } from "../../store/slots.ts";
import { type Column, columnSchema, tableShapeSchema } from "../../store/tables.ts";

const versionSchema = z
  .object({
    id: z.string(),
    name: z.string().describe("Such as `v1_dc`. A stage that was accepted twice has two versions of one name"),
    stage: z.string(),
    rows: z.number().int().describe("In both halves"),
    columns: z.number().int(),
    parent: z.string().nullable(),
    node: z.string().nullable().describe("Who accepted it"),
    createdAt: z.string(),
    current: z.boolean().describe("Whether it is the head, or one of its ancestors"),
  })
  .meta({ id: "WorkspaceVersion" });
type VersionView = z.infer<typeof versionSchema>;

export const workspaceSchema = z
  .object({
    slots: z.record(
      z.string(),
      z.object({
        dataset: z.string(),
        datasetVersion: z.number().int(),
        head: z.string().describe("A version's name"),
        versions: z.array(versionSchema),
      }),
    ),
  })
  .meta({ id: "Workspace" });

export const manifestViewSchema = z
  .object({
    ...versionSchema.shape,
    slot: z.string(),
    target: z.string().nullable(),
    idColumn: z.string().nullable(),
    halves: tableShapeSchema.shape.rows.describe("Rows in each"),
    schema: z.array(columnSchema),
    sql: z.array(z.string()).describe("The transforms that made it from its parent, in order"),
    sha256: z.object({ train: z.string(), test: z.string().optional() }),
    splitByAgent: z.boolean().describe("Whether an agent that could see the whole table made the split"),
  })
  .meta({ id: "Manifest" });
type ManifestView = z.infer<typeof manifestViewSchema>;

export const comparisonSchema = z
  .object({
    from: manifestViewSchema.pick({ id: true, slot: true, name: true, halves: true }),
    to: manifestViewSchema.pick({ id: true, slot: true, name: true, halves: true }),
    added: z.array(columnSchema),
    removed: z.array(columnSchema),
    changed: z.array(z.object({ from: columnSchema, to: columnSchema })).describe("In type, or in missing values"),
    identical: z.boolean().describe("Whether the files are the same, byte for byte"),
  })
  .meta({ id: "Comparison" });

type Listed = { slot: Slot; head: string; versions: { version: Version; view: VersionView }[] };

async function listSlots(storage: Storage, run: RunRecord): Promise<{ workspace: Workspace; listed: Listed[] }> {
  if (run.backlog) throw new Refusal("not_found", `${run.id} is a backlog's run, and has no workspace`);
  const { protocol, pins = [] } = await readSpec(storage, run.spec);
  const workspace = { storage, runId: run.id, protocol, pins };
  const states = await readSlots(storage, run.id);
  const listed = allSlots(workspace).map((slot): Listed => {
    const state = states.get(slot.key) ?? EMPTY_SLOT;
    const lineage = new Set(lineageOf(slot, state).map(({ id }) => id));
    const versions = versionsOf(slot, state).map((version) => {
      const { id, name, stage, rows, columns, parent = null, node = null, createdAt = run.createdAt } = version;
      return { version, view: { id, name, stage, rows, columns, parent, node, createdAt, current: lineage.has(id) } };
    });
    return { slot, head: headOf(slot, state).name, versions };
  });
  return { workspace, listed };
}

export async function viewWorkspace(storage: Storage, run: RunRecord): Promise<z.infer<typeof workspaceSchema>> {
  const entries = (await listSlots(storage, run)).listed.map(({ slot: { key, pin }, head, versions }) => [
    key,
    { dataset: pin.name, datasetVersion: pin.version, head, versions: versions.map(({ view }) => view) },
  ]);
  return { slots: Object.fromEntries(entries) };
}

async function findVersion(storage: Storage, run: RunRecord, id: string): Promise<Manifest & { view: ManifestView }> {
  const { workspace, listed } = await listSlots(storage, run);
  for (const { slot, versions } of listed) {
    const found = versions.find(({ version }) => version.id === id);
    if (!found) continue;
    const manifest = await manifestOf(workspace, slot, found.version);
    const { table, sql, splitByAgent } = manifest;
    const { target = null, idColumn = null, rows: halves, columns: schema } = table;
    const sha256 = { train: table.train.sha256, test: table.test?.sha256 };
    return {
      ...manifest,
      view: { ...found.view, slot: slot.key, target, idColumn, halves, schema, sql, sha256, splitByAgent },
    };
  }
  throw new Refusal("not_found", `The workspace of ${run.id} has no version with the id "${id}"`);
}

export async function viewManifest(storage: Storage, run: RunRecord, id: string): Promise<ManifestView> {
  return (await findVersion(storage, run, id)).view;
}

export async function compareVersions(
  storage: Storage,
  run: RunRecord,
  ids: { from: string; to: string },
): Promise<z.infer<typeof comparisonSchema>> {
  const [from, to] = [await viewManifest(storage, run, ids.from), await viewManifest(storage, run, ids.to)];
  const byName = (columns: Column[]): Map<string, Column> => new Map(columns.map((column) => [column.name, column]));
  const [before, after] = [byName(from.schema), byName(to.schema)];
  return {
    from: comparisonSchema.shape.from.parse(from),
    to: comparisonSchema.shape.to.parse(to),
    added: to.schema.filter(({ name }) => !before.has(name)),
    removed: from.schema.filter(({ name }) => !after.has(name)),
    changed: from.schema.flatMap((column) => {
      const now = after.get(column.name);
      return now && (now.type !== column.type || now.missing !== column.missing) ? [{ from: column, to: now }] : [];
    }),
    identical: from.sha256.train === to.sha256.train && from.sha256.test === to.sha256.test,
  };
}

export async function halfOfVersion(
  storage: Storage,
  run: RunRecord,
  id: string,
  half: "train" | "test",
): Promise<{ url: string; sha256: string }> {
  const { table, view } = await findVersion(storage, run, id);
  const file = table[half];
  if (!file) throw new Refusal("not_found", `${view.name} is not split, so it has no test half`);
  if (!file.blob) throw new Refusal("not_found", `${view.name} was replayed from an export, which holds no rows`);
  return { url: await storage.blobs.downloadUrl(file.blob, `${view.name}-${half}.parquet`), sha256: file.sha256 };
}
