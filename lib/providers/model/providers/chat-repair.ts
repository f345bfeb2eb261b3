import { z } from "zod";
import type { Repair } from "../exchange.ts";
import { parseJsonObject } from "../json-object.ts";
import { eventRepair } from "./event-repair.ts";

// Chat Completions servers differ from OpenAI in small ways that would make the library drop a paid reply.

const messageSchema = z
  .looseObject({ tool_calls: z.array(z.looseObject({ function: z.looseObject({}).catch({}) })).nullish() })
  .transform(({ role: _role, ...message }) => message);

const choiceSchema = z.object({
  delta: messageSchema.nullish(),
  message: messageSchema.nullish(),
  // Some servers send "" until the last chunk.
  finish_reason: z.string().min(1).optional().catch(undefined),
  usage: z.unknown().optional(),
  error: z.unknown().optional(),
});

const completionSchema = z
  .object({
    choices: z.array(choiceSchema).nullish(),
    usage: z.unknown().optional(),
    x_groq: z.object({ usage: z.unknown().optional() }).nullish(),
    error: z.unknown().optional(),
  })
  .transform(({ choices, usage, x_groq, error }) => {
    const reported = error || choices?.[0]?.error;
    if (reported) return { error: typeof reported === "string" ? { message: reported } : reported };
    return { choices: choices ?? [], usage: usage ?? x_groq?.usage ?? choices?.[0]?.usage };
  });

function repaired(json: Record<string, unknown>): Record<string, unknown> {
  // vLLM reports an error as an event of its own, with no `error` key.
  if (json.object === "error") return { error: json };
  return completionSchema.safeParse(json).data ?? json;
}

/** Create one per response. An event that isn't JSON is passed through, for the library to report. */
export function chatRepair(): Repair {
  const repair = (data: string): string => {
    const json = parseJsonObject(data);
    return json ? JSON.stringify(repaired(json)) : data;
  };
  return { whole: repaired, stream: eventRepair(repair) };
}
