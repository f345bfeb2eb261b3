import { createHash } from "node:crypto";
import { Refusal } from "./refusal.ts";

export type Tagged<T> = { value: T; etag: string };

/** What a writer expects to find, from `If-Match` and `If-None-Match`. An empty one always holds. */
export type Precondition = { ifMatch?: "*" | string[]; ifNoneMatch?: "*" };

/** A strong ETag, quotes included, computed from the user-editable parts of a record. */
export function etagOf(...parts: unknown[]): string {
  return `"${createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 32)}"`;
}

/**
 * Refuses a write whose precondition fails. Call it inside the record's atomic update, so that no other write can come
 * between. `current` is undefined if there is no record. A write whose `next` ETag equals the current one changes
 * nothing and passes `If-Match`: it may be a retry after a lost response.
 */
export function requirePrecondition(
  { ifMatch, ifNoneMatch }: Precondition,
  subject: string,
  current: string | undefined,
  next?: string,
): void {
  const refuse = (message: string): Refusal => new Refusal("precondition_failed", message);
  if (current === undefined) {
    if (ifMatch) throw refuse(`The ${subject} does not exist, or has been deleted since it was read`);
  } else if (ifNoneMatch) {
    throw refuse(`The ${subject} already exists, and was left as it is`);
  } else if (ifMatch && ifMatch !== "*" && !ifMatch.includes(current) && next !== current) {
    throw refuse(
      `Someone else has changed the ${subject} since it was read, so this change was not made. Look at theirs, then try again`,
    );
  }
}
