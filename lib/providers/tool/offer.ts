import { z } from "zod";

export const offeredToolSchema = z
  .object({
    name: z.string(),
    description: z.string().optional(),
    inputSchema: z.record(z.string(), z.unknown()).describe("A JSON Schema, always of an object"),
    repeatable: z.boolean().describe("Declared read-only or idempotent, so a call may be repeated after a crash"),
  })
  .meta({ id: "Tool" });

export type OfferedTool = z.infer<typeof offeredToolSchema>;

/** By remedy, like a model's `Failure`: retry later, have a person fix it, or change the connection. */
export type ServerFailure =
  | { type: "transient"; message: string; retryAfterSeconds?: number }
  | { type: "blocked"; code: "bad_credentials" | "connection_unusable"; message: string }
  | { type: "refused"; code: "tool_server_refused"; message: string };

export type Listing = { type: "tools"; tools: OfferedTool[] } | ServerFailure | { type: "aborted" };
