import { z } from "zod";
import { nameSchema } from "../../../lib/base/names.ts";
import { confirmationSchema, confirmPark, requirePark } from "../../../lib/service/park/confirm.ts";
import { parkSchema, viewPark } from "../../../lib/service/view/park.ts";
import type { Scope } from "../../../lib/store/api-keys.ts";
import { listParkRecords, type ParkRecord, parkPosition, parkStateSchema } from "../../../lib/store/parks.ts";
import { page, pageSchema, pagingSchema } from "../paging.ts";
import { type Route, route } from "../route.ts";

const path = "/v1/parks/{id}";
const params = z.object({ id: z.string().max(64) });
const readers: Scope[] = ["read", "operator"];

export const parkRoutes: Route[] = [
  route({
    id: "listParks",
    method: "GET",
    path: "/v1/parks",
    summary: "List parks and decisions, oldest first. With `state=open` this is the inbox",
    scopes: readers,
    query: pagingSchema.extend({
      state: parkStateSchema.optional(),
      backlog: nameSchema.optional(),
      run: z.string().max(64).optional(),
    }),
    reply: pageSchema(parkSchema),
    handle: ({ platform, query: { state, backlog, run, ...paging } }) =>
      page(paging, {
        position: /^[\d:.TZ-]{24}#park_[0-9a-f]{24}$/,
        positionOf: (park: ParkRecord) => parkPosition(park),
        after: (after) => listParkRecords(platform, state, after),
        view(park) {
          const isWanted =
            (state ?? park.state) === park.state &&
            (backlog ?? park.backlog) === park.backlog &&
            (run ?? park.runId) === park.runId;
          return isWanted ? viewPark(platform, park) : undefined;
        },
      }),
  }),
  route({
    id: "getPark",
    method: "GET",
    path,
    summary: "Get a park",
    scopes: readers,
    params,
    reply: parkSchema,
    handle: async ({ platform, params }) => viewPark(platform, await requirePark(platform, params.id)),
  }),
  route({
    id: "confirmPark",
    method: "POST",
    path: `${path}/confirm`,
    summary: "Acknowledge actions, or answer a decision",
    description: "With the last action the park is confirmed, and its story is done. Repeating it changes nothing.",
    scopes: ["operator"],
    params,
    body: confirmationSchema,
    reply: parkSchema,
    handle: async ({ platform, params, body, actor }) =>
      viewPark(platform, await confirmPark(platform, params.id, body, actor)),
  }),
];
