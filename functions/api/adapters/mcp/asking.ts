import { randomUUID } from "node:crypto";
import {
  type ElicitRequestFormParams,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  ProtocolError,
  ProtocolErrorCode,
  type ServerContext,
  type Transport,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import { Refusal } from "../../../../lib/base/refusal.ts";
import { refusalText } from "../../failure.ts";
import { isRequestId } from "../ids.ts";
import type { Call } from "./call.ts";
import { submitForm } from "./forms.ts";
import { MAX_REQUESTS } from "./result.ts";

// How a form gets to the client and back, in each generation of the protocol, with nothing kept in between.

type Forms = Map<string, ElicitRequestFormParams>;

/** The official client gives up after ten, and its model would then never learn the run's id. */
const MAX_ROUNDS = 8;

/** How far a call has come. It is not signed, since it names only what the key could name in `_get_run`. */
export type Round = { runId: string; number: number };

/** 2026: the call ends with the forms, and the client repeats it with the answers. */
export function nextRound({ runId, number }: Round, forms: Forms): InputRequiredResult | undefined {
  if (forms.size === 0 || number >= MAX_ROUNDS) return undefined;
  const inputRequests = Object.fromEntries([...forms].map(([id, form]) => [id, inputRequired.elicit(form)]));
  return inputRequired({ inputRequests, requestState: `${runId}:${number + 1}` });
}

export function roundOf({ mcpReq }: ServerContext): Round | undefined {
  const state = mcpReq.requestState();
  if (state === undefined) return undefined;
  const [, runId, number] = /^(run_[0-9a-f]{24}):(\d)$/.exec(String(state)) ?? [];
  if (!runId) throw new ProtocolError(ProtocolErrorCode.InvalidParams, "That requestState is not one of this server's");
  return { runId, number: Number(number) };
}

export async function submitRound(
  call: Call,
  { mcpReq }: ServerContext,
): Promise<{ problems: string[]; wasPutAway: boolean }> {
  const problems: string[] = [];
  let wasPutAway = false;
  for (const id of Object.keys(mcpReq.inputResponses ?? {})
    .filter(isRequestId)
    .slice(0, MAX_REQUESTS)) {
    const filled = inputResponse(mcpReq.inputResponses, id);
    try {
      if (filled.kind === "elicit" && !(await submitForm(call, id, filled))) wasPutAway = true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problems.push(`An answer was not taken. ${refusalText(error)}`);
    }
  }
  return { problems, wasPutAway };
}

export type Pusher = { push(forms: Forms): Promise<void>; withdraw(): Promise<void> };

/**
 * 2025: a form goes down the open call's stream, and its answer comes in a POST that may reach another process. The
 * SDK would wait for that in memory, so the message is sent as it is, under an id that names the request.
 */
export function pusherFor(transport: Transport, { mcpReq }: ServerContext): Pusher {
  const sent = new Map<string, string>();
  return {
    async push(forms: Forms): Promise<void> {
      for (const [request, params] of forms) {
        if (sent.has(request)) continue;
        const id = `${request}:${randomUUID()}`;
        sent.set(request, id);
        await transport.send(
          { jsonrpc: "2.0", id, method: "elicitation/create", params },
          { relatedRequestId: mcpReq.id },
        );
      }
    },
    async withdraw(): Promise<void> {
      for (const requestId of sent.values())
        await mcpReq.notify({ method: "notifications/cancelled", params: { requestId, reason: "The call has ended" } });
    },
  };
}

const pushedAnswerSchema = z.object({
  id: z.string().regex(/^req_[0-9a-f]{24}:/),
  result: z.object({
    action: z.enum(["accept", "decline", "cancel"]),
    content: z.record(z.string(), z.unknown()).nullish(),
  }),
});

/** Does nothing for any message but the answer to a pushed form. */
export async function submitPushed(call: Call, message: unknown): Promise<void> {
  const { data } = pushedAnswerSchema.safeParse(message);
  if (!data) return;
  const { action, content } = data.result;
  await submitForm(call, data.id.slice(0, data.id.indexOf(":")), { action, content: content ?? undefined });
}
