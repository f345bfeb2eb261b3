import { z } from "zod";
import { type Route, route } from "../route.ts";
import { a2aRoutes } from "./a2a.ts";
import { agUiRoutes } from "./ag-ui.ts";
import { auditRoutes } from "./audit.ts";
import { backlogFileRoutes } from "./backlog-files.ts";
import { backlogRoutes } from "./backlogs.ts";
import { connectionRoutes } from "./connections.ts";
import { datasetRoutes } from "./datasets.ts";
import { doctorRoutes } from "./doctor.ts";
import { erasureRoutes } from "./erasures.ts";
import { experimentPreviewRoutes } from "./experiment-preview.ts";
import { experimentRoutes } from "./experiments.ts";
import { fileRoutes } from "./files.ts";
import { jobRoutes } from "./jobs.ts";
import { keyRoutes } from "./keys.ts";
import { mcpRoutes } from "./mcp.ts";
import { parkRoutes } from "./parks.ts";
import { protocolRoutes } from "./protocols.ts";
import { rehearsalRoutes } from "./rehearsals.ts";
import { requestRoutes } from "./requests.ts";
import { runComparisonRoutes } from "./run-comparison.ts";
import { runEventRoutes } from "./run-events.ts";
import { runExportRoutes } from "./run-exports.ts";
import { runRoutes } from "./runs.ts";
import { scheduleRoutes } from "./schedules.ts";
import { signInRoutes } from "./sign-in.ts";
import { sweepRoutes } from "./sweeps.ts";
import { threadRoutes } from "./threads.ts";
import { tracingRoutes } from "./tracing.ts";
import { usageRoutes } from "./usage.ts";
import { workspaceRoutes } from "./workspaces.ts";

/** Kept, because writing it blocks the process for a good part of a second, and anyone may ask for it. */
let description: string | undefined;

export const ROUTES: readonly Route[] = [
  route({
    id: "getHealth",
    method: "GET",
    path: "/health",
    summary: "Tell that the API is up",
    scopes: [],
    reply: z.object({ status: z.literal("ok") }),
    handle: async () => ({ status: "ok" }) as const,
  }),
  route({
    id: "getOpenApi",
    method: "GET",
    path: "/openapi.yaml",
    summary: "Get this document",
    scopes: [],
    reply: z.string(),
    mediaType: "application/yaml",
    async handle(): Promise<string> {
      const { openApiYaml } = await import("../openapi.ts");
      description ??= openApiYaml(ROUTES);
      return description;
    },
  }),
  ...connectionRoutes,
  ...tracingRoutes,
  ...datasetRoutes,
  ...keyRoutes,
  ...signInRoutes,
  ...usageRoutes,
  ...auditRoutes,
  ...protocolRoutes,
  ...runRoutes,
  ...runComparisonRoutes,
  ...runEventRoutes,
  ...runExportRoutes,
  ...erasureRoutes,
  ...fileRoutes,
  ...workspaceRoutes,
  ...experimentRoutes,
  ...experimentPreviewRoutes,
  ...sweepRoutes,
  ...scheduleRoutes,
  ...rehearsalRoutes,
  ...parkRoutes,
  ...requestRoutes,
  ...threadRoutes,
  ...agUiRoutes,
  ...a2aRoutes,
  ...backlogRoutes,
  ...backlogFileRoutes,
  ...jobRoutes,
  ...mcpRoutes,
  ...doctorRoutes,
];
