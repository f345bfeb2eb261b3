import { CLIENT_CAPABILITIES_META_KEY, ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import { valueAt } from "../../../../lib/base/json.ts";
import { Refusal } from "../../../../lib/base/refusal.ts";
import { failureText } from "../../failure.ts";
import { pusherFor } from "./asking.ts";
import { type Call, MCP_PATH } from "./call.ts";
import { callTool } from "./call-tool.ts";
import { ANSWER, GET_RUN } from "./result.ts";
import { showsForms } from "./session.ts";
import { listTools } from "./tools.ts";

const INSTRUCTIONS =
  "Each tool without an underscore before its name starts a run of a team of agents. " +
  `If the result is not the end of the run, its note says what to do: wait with ${GET_RUN}, ` +
  `or put the run's question to the user and pass the reply to ${ANSWER}. Only a person can approve what a run does.`;

/**
 * The server for one request. It is the SDK's lower-level one, since a call then reads one protocol and not all.
 * Each call is added to `working`, as it may outlive its connection.
 */
export function serverFor(call: Call, era: "legacy" | "modern", working: Promise<unknown>[]): Server {
  const server = new Server(
    { name: "consort", version: "1" },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );

  server.setRequestHandler("tools/list", ({ params }) =>
    listTools(call.platform, params?.cursor).catch((error: unknown) => {
      throw error instanceof Refusal
        ? new ProtocolError(ProtocolErrorCode.InvalidParams, error.message)
        : new ProtocolError(ProtocolErrorCode.InternalError, failureText(call.platform, error, MCP_PATH));
    }),
  );

  server.setRequestHandler("tools/call", ({ params }, context) => {
    const isModern = era === "modern";
    const transport = !isModern && call.canStream && call.session?.showsForms ? server.transport : undefined;
    const result = callTool(call, params, context, {
      takesRounds: isModern && showsForms(valueAt(context.mcpReq.envelope, [CLIENT_CAPABILITIES_META_KEY])),
      pusher: transport && pusherFor(transport, context),
      cancelsByLeaving: isModern,
    });
    working.push(result);
    return result;
  });
  return server;
}
