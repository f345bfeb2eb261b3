import { untilAborted } from "../../base/http/abort.ts";
import { parseWith } from "../../base/problem.ts";
import { explain } from "../model/failure.ts";
import type { LambdaConnection } from "./connection.ts";
import { TimedOut } from "./deadline.ts";
import { ServerFailed } from "./failure.ts";
import { argumentsSchema, objectSchema } from "./input-schema.ts";
import { invokeLocally } from "./local-handler.ts";
import type { OfferedTool } from "./offer.ts";
import { errorText, resultText } from "./payload.ts";
import { programKey, type ToolPlatform } from "./programs.ts";
import { errorResult, resultOf, type ToolRequest, type ToolResult } from "./result.ts";
import { badArguments, connectionFailed, FUNCTION_NOT_ALLOWED, noSuchTool, notRun, outcomeUnknown } from "./wording.ts";

export function declaredTools(connection: LambdaConnection): OfferedTool[] {
  return connection.tools.map(({ name, description, inputSchema, readOnly, idempotent }) => ({
    name,
    ...(description && { description }),
    inputSchema: objectSchema(inputSchema),
    repeatable: readOnly === true || idempotent === true,
  }));
}

export async function callLambdaTool(
  platform: ToolPlatform,
  connection: LambdaConnection,
  { tool, arguments: given, idempotencyKey, runId, node, repeatable, trace }: ToolRequest,
  signal: AbortSignal,
): Promise<ToolResult> {
  const { functionArn = "", tools } = connection;
  const functions = platform.toolFunctions;
  const isLocal = programKey(platform, connection) !== undefined;
  // Checked on every call: a later deploy may have removed the function from the allowlist.
  if (!isLocal && !functions.allowed.includes(functionArn)) return errorResult(notRun(FUNCTION_NOT_ALLOWED));
  const declared = tools.find(({ name }) => name === tool);
  if (!declared) return errorResult(notRun(noSuchTool(tool)));
  const checked = parseWith(argumentsSchema(declared.inputSchema), given);
  if (!checked.ok) return errorResult(notRun(badArguments(checked.problems)));

  const event = { tool, arguments: given, idempotencyKey, runId, node, ...trace };
  try {
    const { failed, throttled, payload } = isLocal
      ? await invokeLocally(platform, connection, event, signal)
      : await untilAborted(signal, () => functions.invoke(functionArn, event, signal));
    return failed ? errorResult(errorText(payload), throttled) : resultOf(resultText(payload), false);
  } catch (error) {
    if (error instanceof ServerFailed) {
      return errorResult(error.failure.type === "blocked" ? notRun(error.message) : outcomeUnknown(error.message));
    }
    if (error instanceof TimedOut) return errorResult(outcomeUnknown(error.message));
    return errorResult(outcomeUnknown(connectionFailed(explain(error))), repeatable);
  }
}
