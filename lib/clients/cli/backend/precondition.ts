import type { paths, Tagged } from "../../client/index.ts";

export type Precondition = paths["/v1/protocols/{name}"]["put"]["parameters"]["header"];

/** The headers of a write that must find a resource as it was read: unchanged, or still missing. */
export function asRead(read: Tagged<unknown> | undefined): Precondition {
  return read ? { "If-Match": read.etag } : { "If-None-Match": "*" };
}
