import type { Platform } from "../../platform/platform.ts";
import type { Ending, Programs } from "../../platform/programs.ts";
import { redactEnd, type Secrets } from "../model/redaction.ts";
import type { ToolConnection } from "./connection.ts";
import { ServerFailed, unusable } from "./failure.ts";
import { programEnded } from "./wording.ts";

export type ToolPlatform = Pick<Platform, "toolFunctions" | "programs">;

const NEEDS_FLAG =
  "runs a program, which needs --allow-commands on the process that holds the data folder. Stop any `consort serve` that lacks the flag, and give it to this command or to the next `consort serve`";
const LOCAL_ONLY = "runs a program, which only local mode does. On AWS, give an MCP server's baseUrl or a functionArn";

/** The key that has this backend run a program. A deployed stack calls a function in place of its `localHandler`. */
export function programKey(
  { programs }: ToolPlatform,
  connection: ToolConnection,
): "command" | "localHandler" | undefined {
  if (connection.type === "mcp") return connection.command && "command";
  if (connection.type !== "lambda" || connection.localHandler === undefined) return undefined;
  return programs || connection.functionArn === undefined ? "localHandler" : undefined;
}

/** Why this backend won't run the connection's program, as the end of a sentence. Undefined if it will, or there is none. */
export function programRefusal(platform: ToolPlatform, connection: ToolConnection): string | undefined {
  if (!programKey(platform, connection) || typeof platform.programs === "object") return undefined;
  return platform.programs ? NEEDS_FLAG : LOCAL_ONLY;
}

/** A backend without the flag has nothing that could start a program, so no caller can forget to check. */
export function programsOf({ programs }: ToolPlatform): Programs {
  if (typeof programs === "object") return programs;
  throw new ServerFailed(unusable(`It ${programs ? NEEDS_FLAG : LOCAL_ONLY}`));
}

export function describeEnding({ how, stderr }: Ending, secrets: Secrets): string {
  return programEnded(how, redactEnd(stderr.trim(), secrets));
}
