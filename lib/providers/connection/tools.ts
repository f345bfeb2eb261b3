import { Refusal } from "../../base/refusal.ts";
import type { Platform } from "../../platform/platform.ts";
import { listTools, type OfferedTool } from "../tool/list.ts";
import { programRefusal } from "../tool/programs.ts";
import { describeConnection, resolveConnection } from "./registry.ts";
import { isToolConnection } from "./schema.ts";

export async function connectionTools(platform: Platform, name: string): Promise<OfferedTool[]> {
  const { type } = await describeConnection(platform, name);
  const connection = await resolveConnection(platform, name);
  if (typeof connection === "string") throw new Refusal("conflict", connection);
  if (!isToolConnection(connection)) {
    throw new Refusal(
      "conflict",
      `The connection "${name}" has the type ${type}; only mcp, lambda and a2a offer tools`,
    );
  }
  const refusal = programRefusal(platform, connection);
  if (refusal) throw new Refusal("conflict", `The connection "${name}" ${refusal}`);
  const listing = await listTools(platform, connection, platform.closing);
  if (listing.type === "tools") return listing.tools.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const cause = listing.type === "aborted" ? "Consort is shutting down" : listing.message;
  throw new Refusal("bad_gateway", `The tools of "${name}" could not be listed. ${cause}`);
}
