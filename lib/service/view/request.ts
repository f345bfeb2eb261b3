import { z } from "zod";
import { isOverdue } from "../../engine/request/close.ts";
import { childRunId } from "../../engine/run/child-run.ts";
import { placeOf } from "../../engine/strategy/turns.ts";
import type { Storage } from "../../platform/platform.ts";
import { answerSchema, askSchema, requestKindSchema } from "../../store/asks.ts";
import { readBody } from "../../store/body.ts";
import { actorSchema } from "../../store/record.ts";
import { type RequestRecord, type RequestState, requestStateSchema } from "../../store/requests.ts";

export const requestSchema = z
  .object({
    id: z.string(),
    kind: requestKindSchema,
    state: requestStateSchema,
    runId: z.string(),
    childRun: z.string().optional().describe("The child run of `runId` that asks, if one does"),
    protocol: z.string(),
    node: z.string(),
    turn: z.string().describe("The node's id, or the name of its pass, item or ask"),
    tool: z.string().nullable().describe("For an approval: `<connection>/<tool>`"),
    arguments: z
      .record(z.string(), z.unknown())
      .nullable()
      .describe("For an approval: exactly what the tool would get"),
    question: z.string().nullable().describe("An agent's question, or a form's prompt"),
    fields: z.record(z.string(), z.unknown()).nullable().describe("For a form: its node's `output`"),
    answer: answerSchema.nullable(),
    answeredBy: actorSchema.nullable(),
    createdAt: z.string(),
    expiresAt: z.string().nullable(),
    closedAt: z.string().nullable(),
  })
  .meta({ id: "Request" });

/** Housekeeping closes an overdue request within a minute, but no answer is taken meanwhile. */
export function stateOf(request: RequestRecord): RequestState {
  return isOverdue(request) ? "expired" : request.state;
}

export async function viewRequest({ blobs }: Storage, request: RequestRecord): Promise<z.infer<typeof requestSchema>> {
  const { id, runId, protocol, node, turn, createdAt, answeredBy = null, expiresAt = null, closedAt = null } = request;
  const {
    kind,
    tool = null,
    arguments: given = null,
    question = null,
    fields = null,
  } = await readBody(blobs, request.ask, askSchema);
  const { prefix } = placeOf(turn);
  return {
    ...{ id, kind, state: stateOf(request), runId, protocol, node, turn: turn.slice(prefix.length) },
    childRun: prefix === "" ? undefined : childRunId(runId, prefix.slice(0, -1)),
    ...{ tool, arguments: given, question, fields },
    answer: request.answer === undefined ? null : await readBody(blobs, request.answer, answerSchema),
    ...{ answeredBy, createdAt, expiresAt, closedAt },
  };
}
