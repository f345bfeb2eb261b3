import { Refusal } from "../../base/refusal.ts";
import type { Storage } from "../../platform/platform.ts";
import { readBody } from "../../store/body.ts";
import { getProtocolRecord, getRevision, type ProtocolRecord, type RevisionRecord } from "../../store/protocols.ts";
import { type Protocol, storedProtocolSchema } from "../schema.ts";

export async function requireProtocol(storage: Storage, name: string): Promise<ProtocolRecord> {
  const record = await getProtocolRecord(storage, name);
  if (!record) throw new Refusal("not_found", `There is no protocol named "${name}"`);
  return record;
}

export async function requireRevision(storage: Storage, name: string, revision: number): Promise<RevisionRecord> {
  const record = await getRevision(storage, name, revision);
  if (!record) throw new Refusal("not_found", `The protocol "${name}" has no revision ${revision}`);
  return record;
}

/** A revision, by default the live one. */
export async function readRevision(
  storage: Storage,
  name: string,
  revision?: number,
): Promise<{ owner: ProtocolRecord; record: RevisionRecord; protocol: Protocol }> {
  const owner = await requireProtocol(storage, name);
  const number = revision ?? owner.live;
  if (number === undefined)
    throw new Refusal("conflict", `"${name}" has no live revision; publish one, or name a revision`);
  const record = await requireRevision(storage, name, number);
  return { owner, record, protocol: await readBody(storage.blobs, record.protocol, storedProtocolSchema) };
}
