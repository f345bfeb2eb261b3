import { z } from "zod";
import { deleteConnection, putConnection } from "../../../lib/connection/changes.ts";
import { describeConnection, listConnections } from "../../../lib/connection/registry.ts";
import { connectionSchema, connectionViewSchema } from "../../../lib/connection/schema.ts";
import { nameSchema } from "../../../lib/protocol/schema.ts";
import { pageByName, pageSchema, pagingSchema } from "../paging.ts";
import { type Route, route } from "../route.ts";

const params = z.object({ name: nameSchema });
const path = "/v1/connections/{name}";

export const connectionRoutes: Route[] = [
  route({
    id: "listConnections",
    method: "GET",
    path: "/v1/connections",
    summary: "List connections",
    scopes: ["admin"],
    query: pagingSchema,
    reply: pageSchema(connectionViewSchema),
    handle: async ({ platform, query }) => pageByName(query, await listConnections(platform)),
  }),
  route({
    id: "putConnection",
    method: "PUT",
    path,
    summary: "Create or replace a connection",
    description: "Secrets that are left out are kept, unless the type, URL or region changes: then they must be given.",
    scopes: ["admin"],
    params,
    body: connectionSchema,
    reply: connectionViewSchema,
    handle: ({ platform, params, body, actor }) => putConnection(platform, params.name, body, actor),
  }),
  route({
    id: "getConnection",
    method: "GET",
    path,
    summary: "Get a connection, less its secrets",
    scopes: ["admin"],
    params,
    reply: connectionViewSchema,
    handle: ({ platform, params }) => describeConnection(platform, params.name),
  }),
  route({
    id: "deleteConnection",
    method: "DELETE",
    path,
    summary: "Delete a connection and its secrets",
    scopes: ["admin"],
    params,
    handle: ({ platform, params }) => deleteConnection(platform, params.name),
  }),
];
