import { z } from "zod";
import { untilAborted } from "../../base/http/abort.ts";
import { parseWith } from "../../base/problem.ts";
import type { ToolFunctions } from "../../platform/platform.ts";
import { explain } from "../model/failure.ts";
import { parseJsonObject } from "../model/json-object.ts";
import type { LambdaConnection } from "./connection.ts";
import { TimedOut } from "./deadline.ts";
import { argumentsSchema, objectSchema } from "./input-schema.ts";
import type { OfferedTool } from "./offer.ts";
import { errorResult, resultOf, type ToolRequest, type ToolResult } from "./result.ts";
import { badArguments, connectionFailed, FUNCTION_NOT_ALLOWED, noSuchTool, notRun, outcomeUnknown } from "./wording.ts";

const functionErrorSchema = z.object({ errorType: z.string().optional(), errorMessage: z.string() });

export function declaredTools(connection: LambdaConnection): OfferedTool[] {
  return connection.tools.map(({ name, description, inputSchema, readOnly, idempotent }) => ({
    name,
    ...(description && { description }),
    inputSchema: objectSchema(inputSchema),
    repeatable: readOnly === true || idempotent === true,
  }));
}

export async function callLambdaTool(
  functions: ToolFunctions,
  { functionArn, tools }: LambdaConnection,
  { tool, arguments: given, idempotencyKey, runId, node, repeatable }: ToolRequest,
  signal: AbortSignal,
): Promise<ToolResult> {
  // Checked on every call: a later deploy may have removed the function from the allowlist.
  if (!functions.allowed.includes(functionArn)) return errorResult(notRun(FUNCTION_NOT_ALLOWED));
  const declared = tools.find(({ name }) => name === tool);
  if (!declared) return errorResult(notRun(noSuchTool(tool)));
  const checked = parseWith(argumentsSchema(declared.inputSchema), given);
  if (!checked.ok) return errorResult(notRun(badArguments(checked.problems)));

  const event = { tool, arguments: given, idempotencyKey, runId, node };
  try {
    const { failed, throttled, payload } = await untilAborted(signal, () =>
      functions.invoke(functionArn, event, signal),
    );
    return failed ? errorResult(errorText(payload), throttled) : resultOf(resultText(payload), false);
  } catch (error) {
    if (error instanceof TimedOut) return errorResult(outcomeUnknown(error.message));
    return errorResult(outcomeUnknown(connectionFailed(explain(error))), repeatable);
  }
}

/** Anything but a string is passed on as it was written, so that a long integer keeps its digits. */
function resultText(payload: string): string {
  try {
    const value: unknown = JSON.parse(payload);
    return typeof value === "string" ? value : payload;
  } catch {
    return payload;
  }
}

/** Leaves out the stack trace, which is for the function's own log. */
function errorText(payload: string): string {
  const error = functionErrorSchema.safeParse(parseJsonObject(payload)).data;
  if (!error) return resultText(payload);
  return error.errorType ? `${error.errorType}: ${error.errorMessage}` : error.errorMessage;
}
