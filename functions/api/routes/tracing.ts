import { z } from "zod";
import { nameSchema } from "../../../lib/base/names.ts";
import { checkCollector, collectorCheckSchema } from "../../../lib/service/connection-test/collector.ts";
import { type Route, route } from "../route.ts";

export const tracingRoutes: Route[] = [
  route({
    id: "testCollector",
    method: "POST",
    path: "/v1/connections/{name}/test-trace",
    summary: "Send one span to an otlp connection",
    description: "A span that isn't taken is still a 200, with the cause and what to change. Any other type is a 409.",
    scopes: ["write"],
    params: z.object({ name: nameSchema }),
    reply: collectorCheckSchema,
    handle: ({ platform, params }) => checkCollector(platform, params.name),
  }),
];
