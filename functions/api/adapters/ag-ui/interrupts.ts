import type { Interrupt, ResumeEntry } from "@ag-ui/core";
import { z } from "zod";
import { isObject } from "../../../../lib/base/json.ts";
import { parseWith } from "../../../../lib/base/problem.ts";
import { accepted } from "../../../../lib/base/refusal.ts";
import type { Storage } from "../../../../lib/platform/platform.ts";
import { outputSchema } from "../../../../lib/protocol/fields.ts";
import { responseSchemaOf } from "../../../../lib/protocol/prompt/response-schema.ts";
import { noteSchema } from "../../../../lib/service/conversation/message.ts";
import { MAX_REQUESTS_SHOWN, type Standing } from "../../../../lib/service/conversation/standing.ts";
import { causeOf, promptOf } from "../../../../lib/service/conversation/wording.ts";
import { viewRequest } from "../../../../lib/service/view/request.ts";
import { type Answer, answerKeys } from "../../../../lib/store/asks.ts";
import type { RequestRecord } from "../../../../lib/store/requests.ts";

// An interrupt's id is a request's, or else says all that the next request needs, since nothing is kept between the two.

const PAYLOADS = {
  question: z.strictObject({ text: answerKeys.text.unwrap() }),
  approval: z.strictObject({
    approved: z.boolean(),
    editedArgs: answerKeys.arguments,
    reason: answerKeys.reason,
  }),
  paused: z.strictObject({ note: noteSchema }),
};

function payloadOf<T>(schema: z.ZodType<T>, payload: unknown): T {
  return accepted(parseWith(z.object({ payload: schema }), { payload })).payload;
}

export function answerOf({ askKind }: RequestRecord, { payload }: ResumeEntry): Answer {
  if (askKind === "form") return { fields: payloadOf(answerKeys.fields.unwrap(), payload) };
  if (askKind === "question") return payloadOf(PAYLOADS.question, isObject(payload) ? payload : { text: payload });
  const { editedArgs, ...decision } = payloadOf(PAYLOADS.approval, payload);
  return { ...decision, ...(editedArgs && { arguments: editedArgs }) };
}

export function noteOf({ payload = {} }: ResumeEntry): string | undefined {
  return payloadOf(PAYLOADS.paused, payload).note;
}

/** For an interrupt that is no request: whether it is a pause, its run, and the time up to which the client was told. */
export function readInterruptId(id: string): { isPause: boolean; runId: string; since: number } | undefined {
  const [, kind, runId, since] = /^(paused|working):(run_[0-9a-f]{24}):(\d{1,15})$/.exec(id) ?? [];
  return runId === undefined ? undefined : { isPause: kind === "paused", runId, since: Number(since) };
}

export function stoppedTime({ run }: Pick<Standing, "run">): number {
  return Date.parse(run.stoppedAt ?? run.createdAt);
}

async function interruptOf(storage: Storage, record: RequestRecord, toolCallId?: string): Promise<Interrupt> {
  const request = await viewRequest(storage, record);
  const { id, kind, runId, node, tool, arguments: given, fields, expiresAt } = request;
  return {
    id,
    reason: kind !== "approval" ? "input_required" : toolCallId === undefined ? "confirmation" : "tool_call",
    message: promptOf(request),
    toolCallId,
    responseSchema:
      kind === "form" ? responseSchemaOf(outputSchema.parse(fields ?? {})) : z.toJSONSchema(PAYLOADS[kind]),
    expiresAt: expiresAt ?? undefined,
    metadata: { kind, run: runId, node, ...(tool !== null && { tool, arguments: given }) },
  };
}

/** What a run that has not ended waits for. `calls` has each request's tool call, and `told` the time of the last event sent. */
export async function interruptsOf(
  storage: Storage,
  standing: Standing,
  calls: ReadonlyMap<string, string>,
  told: number,
): Promise<Interrupt[]> {
  const { run } = standing;
  if (standing.state === "asking") {
    const shown = standing.requests.slice(0, MAX_REQUESTS_SHOWN);
    return Promise.all(shown.map((request) => interruptOf(storage, request, calls.get(request.id))));
  }
  if (standing.state === "paused") {
    const pause = {
      id: `paused:${run.id}:${stoppedTime(standing)}`,
      reason: "consort:paused",
      message: `${causeOf(run)} Resume to try again.`,
      responseSchema: z.toJSONSchema(PAYLOADS.paused),
      metadata: { run: run.id, code: run.error?.code },
    };
    return [pause];
  }
  const isHeld = standing.state === "held";
  const working = {
    id: `working:${run.id}:${told}`,
    reason: "consort:working",
    message: isHeld ? "This message waits for an earlier one." : "The run is still at work. Resume to follow it.",
    metadata: { run: run.id },
  };
  return [...(isHeld ? await interruptsOf(storage, standing.by, calls, told) : []), working];
}
