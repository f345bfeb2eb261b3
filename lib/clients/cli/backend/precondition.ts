import type { paths, Tagged } from "../../client/index.ts";

export type Precondition = paths["/v1/protocols/{name}"]["put"]["parameters"]["header"];

/** Headers that make a write fail unless the resource is as it was read: unchanged, or still missing. */
export function ifUnchanged(read: Tagged<unknown> | undefined): Precondition {
  return read ? { "If-Match": read.etag } : { "If-None-Match": "*" };
}
