import { z } from "zod";
import type { Precondition, Tagged } from "../../lib/base/precondition.ts";
import type { RunPlatform } from "../../lib/engine/run/kind.ts";
import type { Caller } from "../../lib/service/keys.ts";
import type { Scope } from "../../lib/store/api-keys.ts";
import type { Actor } from "../../lib/store/record.ts";

type Method = "GET" | "PUT" | "POST" | "DELETE";

export type RouteRequest<Params, Query, Body> = {
  platform: RunPlatform;
  caller: Caller;
  /** The caller as records name it. */
  actor: Actor;
  params: Params;
  query: Query;
  body: Body;
  /** The body as it was sent. */
  source: string;
  idempotencyKey: string | undefined;
  precondition: Precondition;
};

/** One operation. Both request validation and `openapi.yaml` derive from it. */
export type Route<Params = unknown, Query = unknown, Body = unknown, Reply = unknown> = {
  id: string;
  method: Method;
  path: string;
  summary: string;
  description?: string;
  /** The caller needs any one of these. An empty list makes the route public. */
  scopes: Scope[];
  params?: z.ZodType<Params> & z.ZodObject;
  query?: z.ZodType<Query> & z.ZodObject;
  body?: z.ZodType<Body>;
  /** The body's schema in `openapi.yaml`, for a route that validates the body itself to report every problem. */
  documentedBody?: z.ZodType;
  idempotent?: true;
  /** Takes `If-Match` and `If-None-Match`, which its handler must pass on as `precondition`. */
  conditional?: true;
  /** Set by `taggedRoute`. */
  tagged?: true;
  status?: 201 | 202;
  /** Without one, the answer is a 204. */
  reply?: z.ZodType<Reply>;
  /** For a reply that is text, not JSON. */
  mediaType?: string;
  /** Used instead of `handle` under `Accept: text/csv`. */
  csv?(request: RouteRequest<Params, Query, Body>): Promise<{ text: string; nextCursor: string | null }>;
  handle(request: RouteRequest<Params, Query, Body>): Promise<NoInfer<Reply>>;
};

/** Type-checks a handler against its schemas, then erases the types so that routes can share a list. */
export function route<Params, Query, Body, Reply = void>(definition: Route<Params, Query, Body, Reply>): Route {
  return definition;
}

type TaggedRoute<Params, Query, Body, Reply> = Omit<Route<Params, Query, Body, Reply>, "handle" | "tagged"> & {
  handle(request: RouteRequest<Params, Query, Body>): Promise<Tagged<NoInfer<Reply>>>;
};

/** A route whose reply has an `ETag` header. The tag isn't in the body, which a client may edit and send back. */
export function taggedRoute<Params, Query, Body, Reply>(definition: TaggedRoute<Params, Query, Body, Reply>): Route {
  return { ...definition, tagged: true };
}

/** At most 25 s, which is inside API Gateway's 30. */
export const waitingSchema = z.strictObject({
  wait: z.coerce.number<number>().min(0).max(25).default(0).describe("Seconds to wait at most"),
});
