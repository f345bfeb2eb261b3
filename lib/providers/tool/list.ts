import { untilAborted } from "../../base/http/abort.ts";
import { type ToolConnection, timeoutSecondsOf } from "./connection.ts";
import { withDeadline } from "./deadline.ts";
import { unusable } from "./failure.ts";
import { declaredTools } from "./lambda.ts";
import { handlerProblem } from "./local-handler.ts";
import type { Listing } from "./offer.ts";
import { programKey, programRefusal, type ToolPlatform } from "./programs.ts";

export type { Listing, OfferedTool } from "./offer.ts";

/** With a second to end the session, and a cold start, this fits in the API's 29 s. */
const MAX_LIST_SECONDS = 20;

/** The turns of a map begin together, and would each start the same program only to hear the same list. */
const underWay = new Map<string, Promise<Listing>>();

/** Lists a connection's tools, without retrying. Failures are returned as values, with secrets redacted. */
export async function listTools(
  platform: ToolPlatform,
  connection: ToolConnection,
  signal: AbortSignal,
): Promise<Listing> {
  if (signal.aborted) return { type: "aborted" };
  const refusal = programRefusal(platform, connection);
  if (refusal) return unusable(`It ${refusal}`);
  const listing = programKey(platform, connection)
    ? untilAborted(signal, () => sharedListing(platform, connection))
    : askForTools(platform, connection, signal);
  const listed = await listing.catch((error: unknown) => (signal.aborted ? undefined : Promise.reject(error)));
  return !listed || signal.aborted ? { type: "aborted" } : listed;
}

/** No one caller can abort it, as others may be waiting. */
function sharedListing(platform: ToolPlatform, connection: ToolConnection): Promise<Listing> {
  const key = JSON.stringify(connection);
  const listing =
    underWay.get(key) ??
    askForTools(platform, connection, new AbortController().signal).finally(() => underWay.delete(key));
  underWay.set(key, listing);
  return listing;
}

function askForTools(platform: ToolPlatform, connection: ToolConnection, signal: AbortSignal): Promise<Listing> {
  // Starting a program can take longer than any of its calls should.
  const seconds = Math.min(
    programKey(platform, connection) ? Infinity : timeoutSecondsOf(connection),
    MAX_LIST_SECONDS,
  );
  return withDeadline(seconds, signal, async (deadline): Promise<Listing> => {
    if (connection.type === "lambda") {
      return (
        (await handlerProblem(platform, connection, deadline)) ?? { type: "tools", tools: declaredTools(connection) }
      );
    }
    if (connection.type === "a2a") return (await import("./a2a/offer.ts")).listAgentTool(connection, deadline);
    const [{ listMcpTools }, { serverOf }] = await Promise.all([import("./mcp/list.ts"), import("./mcp/reach.ts")]);
    return listMcpTools(serverOf(platform, connection, { isBrief: true }), deadline);
  });
}
