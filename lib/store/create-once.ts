import { randomUUID } from "node:crypto";
import { Refusal } from "../base/refusal.ts";
import { sha256 } from "./hash.ts";

/** Stored ids and hashes derive from the first four fields, so a caller must never change how it builds them. */
type Creation<Stored> = {
  idPrefix: string;
  /** Whose key it is: the same key in another scope makes another record. */
  scope: string;
  idempotencyKey: string | undefined;
  /** As text that is the same for each retry. */
  request: string;
  read(id: string): Promise<Stored | undefined>;
  /** Stores the record if its id is free, and otherwise returns undefined. */
  create(identity: { id: string; requestHash: string }): Promise<Stored | undefined>;
};

export class KeyReused extends Refusal {
  constructor(readonly id: string) {
    super("conflict", `This Idempotency-Key already started ${id}, with another body`);
  }
}

/** The id is derived from the idempotency key, so two requests with one key can only ever make one record. */
export async function createOnce<Stored extends { requestHash: string }>(creation: Creation<Stored>): Promise<Stored> {
  const { idPrefix, scope, idempotencyKey, request, read, create } = creation;
  const id = `${idPrefix}_${sha256(`${scope} ${idempotencyKey ?? randomUUID()}`).slice(0, 24)}`;
  const requestHash = sha256(request);

  let stored = idempotencyKey === undefined ? undefined : await read(id);
  while (!stored) stored = (await create({ id, requestHash })) ?? (await read(id));
  if (stored.requestHash !== requestHash) throw new KeyReused(id);
  return stored;
}
