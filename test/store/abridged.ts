import { sha256 } from "../../lib/store/hash.ts";

/** A document with each long text replaced by its hash. */
export function abridged(document: unknown) {
  const shorten = (_: string, value: unknown) =>
    typeof value === "string" && value.length > 200 ? sha256(value) : value;
  return JSON.parse(JSON.stringify(document, shorten));
}
