import { randomBytes, timingSafeEqual } from "node:crypto";
import { z } from "zod";
import { nameSchema } from "../base/names.ts";
import { Refusal } from "../base/refusal.ts";
import type { Platform, Storage } from "../platform/platform.ts";
import { knownConnections } from "../providers/connection/registry.ts";
import { deleteKey, getKey, type KeyRecord, putKey, type Scope, scopeSchema } from "../store/api-keys.ts";
import { sha256 } from "../store/hash.ts";
import { type Actor, actorSchema, FORMAT } from "../store/record.ts";

export const newKeySchema = z
  .strictObject({
    name: z.string().trim().min(1).max(100),
    scopes: z.array(scopeSchema).min(1).max(20),
    pool: nameSchema.optional().describe("The pool whose jobs a runner key may take"),
    expiresAt: z.iso
      .datetime({ offset: true, error: "must be an ISO 8601 time with its zone, such as 2030-01-31T00:00:00Z" })
      .refine((time) => !(Date.parse(time) <= Date.now()), "must be in the future")
      .optional(),
  })
  .meta({ id: "NewKey" });

export const keySchema = z
  .object({
    id: z.string(),
    name: z.string(),
    scopes: z.array(scopeSchema),
    pool: z.string().optional(),
    expiresAt: z.string().optional(),
    createdAt: z.string(),
    createdBy: actorSchema,
  })
  .meta({ id: "Key" });
export type Key = z.infer<typeof keySchema>;

export const meSchema = keySchema
  .pick({ id: true, name: true, pool: true, expiresAt: true })
  .extend({
    scopes: z.array(scopeSchema).describe("`admin` implies all others"),
    modelConnections: z
      .array(z.string())
      .describe("The connections that its protocols may name. Empty without `write`"),
  })
  .meta({ id: "Me" });

export type Caller = { actor: Actor; scopes: Scope[]; pool?: string; expiresAt?: string };

const ADMIN: Caller = { actor: { type: "key", id: "admin", name: "admin" }, scopes: ["admin"] };
const CONSOLE: Caller = {
  actor: { type: "key", id: "console", name: "console" },
  scopes: ["read", "run", "write", "operator"],
};
const KEY_PATTERN = /^consort_(key_[0-9a-f]{16})_[0-9a-f]{64}$/;

/** Only the key's hash is stored. The key has 256 random bits, so a slow hash would add nothing. */
export async function createKey(
  storage: Storage,
  request: z.infer<typeof newKeySchema>,
  actor: Actor,
): Promise<Key & { key: string }> {
  const id = `key_${randomBytes(8).toString("hex")}`;
  const key = `consort_${id}_${randomBytes(32).toString("hex")}`;
  const record: KeyRecord = {
    ...request,
    scopes: [...new Set(request.scopes)],
    format: FORMAT,
    id,
    hash: sha256(key),
    createdAt: new Date().toISOString(),
    createdBy: actor,
  };
  await putKey(storage, record);
  return { ...keySchema.parse(record), key };
}

export async function describeKey(storage: Storage, id: string): Promise<Key> {
  const record = await getKey(storage, id);
  if (!record) throw new Refusal("not_found", `There is no key with the id "${id}"`);
  return keySchema.parse(record);
}

export async function revokeKey(storage: Storage, id: string): Promise<void> {
  await describeKey(storage, id);
  await deleteKey(storage, id);
}

function hasHash(key: string, hash: string): boolean {
  return timingSafeEqual(Buffer.from(sha256(key)), Buffer.from(hash));
}

export async function authenticate(platform: Platform, key: string): Promise<Caller> {
  const id = KEY_PATTERN.exec(key)?.[1];
  const record = id === undefined ? undefined : await getKey(platform, id);
  if (record && hasHash(key, record.hash)) {
    if (record.expiresAt && Date.parse(record.expiresAt) <= Date.now()) {
      throw new Refusal("unauthenticated", `This key expired at ${record.expiresAt}`);
    }
    const { name, scopes, pool, expiresAt } = record;
    return { actor: { type: "key", id: record.id, name }, scopes, pool, expiresAt };
  }
  if (platform.consoleKey && hasHash(key, sha256(platform.consoleKey))) return CONSOLE;
  if (hasHash(key, sha256((await platform.adminKey()).trim()))) return ADMIN;
  throw new Refusal("unauthenticated", "This key is not known; it may have been revoked");
}

export async function describeCaller(platform: Platform, caller: Caller): Promise<z.infer<typeof meSchema>> {
  const { actor, scopes, pool, expiresAt } = caller;
  const names = hasScope(caller, ["write"]) ? (await knownConnections(platform)).modelConnections : [];
  return { id: actor.id, name: actor.name, scopes, pool, expiresAt, modelConnections: [...names].sort() };
}

/** Only `admin` implies other scopes. */
export function hasScope({ scopes }: Caller, allowed: readonly Scope[]): boolean {
  return scopes.some((scope) => scope === "admin" || allowed.includes(scope));
}

/** The caller needs one of `allowed`. */
export function authorize(caller: Caller, allowed: readonly Scope[]): void {
  if (hasScope(caller, allowed)) return;
  throw new Refusal(
    "forbidden",
    `This needs the ${allowed.join(" or ")} scope, and the key "${caller.actor.name}" has ${caller.scopes.join(", ")}`,
  );
}

/** A runner's key reaches the jobs of its own pool alone. */
export function authorizePool({ actor, scopes, pool: own }: Caller, pool: string): void {
  if (own === pool || scopes.includes("admin")) return;
  const has = own === undefined ? "names no pool" : `is for the pool ${own}`;
  throw new Refusal("forbidden", `This needs a key for the pool ${pool}, and the key "${actor.name}" ${has}`);
}
