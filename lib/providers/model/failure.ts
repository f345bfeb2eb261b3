import { APICallError } from "@ai-sdk/provider";
import { z } from "zod";
import { parseJsonObject } from "./json-object.ts";
import { CallFailed, type Failure } from "./outcome.ts";
import { reportedStatus } from "./reported-status.ts";

// These arrive as a 400 or a 429, like transient errors, so only the message tells them apart.
const QUOTA_SPENT =
  /insufficient_quota|billing_(error|hard_limit|not_active)|credit balance is too low|specified (workspace )?API usage limits|spend(ing)?[ _]limit|too many tokens per day/i;
const DAILY_LIMIT = /\bper[ -]day\b|PerDay/;
/** Retrying can't help a request that exceeds the whole per-minute limit, or a route that a gateway lacks. */
const PERMANENT = /\bRequest too large\b|\bnot implemented\b/i;
/** llama.cpp and Ollama answer 500 when their model can't see. */
const NO_VISION = /image input is not supported|missing data required for image input/i;
/** Bedrock's errors for a model that the account hasn't enabled. Excludes retired models, which can't be. */
const NOT_ENABLED =
  /ResourceNotFoundException(?!.*end of its life)|have access to the model|aws-marketplace|PAYMENT_INSTRUMENT/s;
const ENABLE_MODEL = "Enable this model for the AWS account and region, then resume.";
const BAD_CREDENTIALS = /ExpiredToken|UnrecognizedClient|invalid_api_key|API_KEY_INVALID/;
const BEDROCK_BUSY = /ThrottlingException|ServiceQuotaExceededException/;

/** Timeout, conflict, Bedrock's "the model failed", and throttling. */
const TRANSIENT_STATUSES = new Set([408, 409, 424, 429]);

/** OpenAI may name the bad parameter only in `param`, and OpenRouter keeps the provider's own message in `raw`. */
const errorSchema = z
  .object({
    message: z.string(),
    param: z.string().optional().catch(undefined),
    metadata: z.object({ raw: z.string() }).optional().catch(undefined),
  })
  .transform(({ message, param, metadata }) => {
    const more = [param, metadata?.raw].filter((text) => text && !message.includes(text));
    return more.length === 0 ? message : `${message} (${more.join("; ")})`;
  });

const messageSchema = z.union([
  z.string(),
  z.object({ error: errorSchema }).transform((body) => body.error),
  errorSchema,
  z.object({ Message: z.string() }).transform((body) => body.Message),
  z.object({ error: z.string() }).transform((body) => body.error),
]);

export function failureOfResponse(status: number, headers: Headers, body: string): Failure {
  const detail = messageOf(body);
  return classify(status, headers, body, `The provider answered ${status}${detail === "" ? "" : `: ${detail}`}`);
}

/** Classifies an error that arrived in the body of a 200 response. */
export function failureOfErrorBody(payload: unknown, headers: Headers, assumedStatus = 500): Failure {
  const message = `The provider answered with an error: ${explain(payload)}`;
  return classify(reportedStatus(payload) ?? assumedStatus, headers, JSON.stringify(payload), message);
}

function messageOf(body: string): string {
  return messageSchema.safeParse(parseJsonObject(body)).data ?? body.trim();
}

function classify(status: number, headers: Headers, body: string, message: string): Failure {
  const evidence = `${headers.get("x-amzn-errortype") ?? ""} ${body}`;

  if (PERMANENT.test(evidence) || NO_VISION.test(evidence) || status === 501)
    return { type: "refused", code: "provider_refused", message };
  if (status === 402 || QUOTA_SPENT.test(evidence) || (status >= 429 && DAILY_LIMIT.test(evidence))) {
    return { type: "blocked", code: "quota_spent", message };
  }
  if (headers.has("x-amzn-errortype") && NOT_ENABLED.test(evidence)) {
    return { type: "blocked", code: "model_unavailable", message: `${ENABLE_MODEL} ${message}` };
  }
  if (status === 401 || status === 403 || BAD_CREDENTIALS.test(evidence)) {
    return { type: "blocked", code: "bad_credentials", message };
  }
  if (status >= 500 || TRANSIENT_STATUSES.has(status) || BEDROCK_BUSY.test(evidence)) {
    const retryAfterSeconds = retryAfter(headers, body);
    return { type: "transient", message, ...(retryAfterSeconds !== undefined && { retryAfterSeconds }) };
  }
  return { type: "refused", code: "provider_refused", message };
}

/**
 * Classifies an error event or a broken connection after the response has begun. `event` is the raw error event, needed
 * because Bedrock's library drops the error's name.
 */
export function failureOfStream(error: unknown, event?: unknown): Failure {
  const message = `The provider's reply broke off: ${explain(error)}`;
  const detail = APICallError.isInstance(error) ? error.responseBody : undefined;
  const evidence = detail ?? (error instanceof Error ? error.message : JSON.stringify(error));
  return classify(reportedStatus(event) ?? reportedStatus(error) ?? 500, new Headers(), evidence, message);
}

/** Classifies a JSON event in the wrong format. Unless it is an error message, a retry would fail the same way. */
export function failureOfUnknownEvent(event: unknown): Failure {
  if (messageSchema.safeParse(event).success) return failureOfStream(event, event);
  const message = `The provider sent an event that is not in this API's format: check the connection's type and api. ${JSON.stringify(event)}`;
  return { type: "refused", code: "provider_refused", message };
}

export function failureOfError(error: unknown): Failure {
  if (error instanceof CallFailed) return error.failure;
  if (!isFirstEventError(error)) return failureOfStream(error);
  const payload = parseJsonObject(error.responseBody ?? "") ?? error.message;
  return failureOfErrorBody(payload, new Headers(error.responseHeaders), error.statusCode);
}

/** Whether the provider answered the request with an error, or never got it. */
export function wasDeclined(error: unknown): boolean {
  return error instanceof CallFailed ? !error.interrupted : isFirstEventError(error);
}

/** Detects an error sent as a stream's first event, for which the SDK guesses an HTTP status. */
function isFirstEventError(error: unknown): error is APICallError {
  return APICallError.isInstance(error) && (error.statusCode ?? 0) >= 400;
}

/** Uses the innermost cause, such as "connect ECONNREFUSED", since the outermost is just "fetch failed". */
export function explain(error: unknown): string {
  if (error instanceof AggregateError) return error.errors.map(explain).join("; ");
  if (error instanceof Error) return error.cause instanceof Error ? explain(error.cause) : error.message;
  return messageSchema.safeParse(error).data ?? JSON.stringify(error);
}

/** In whole seconds, rounded up, which is what a Wait state takes. */
export function retryAfter(headers: Headers, body: string): number | undefined {
  const value = headers.get("retry-after") ?? "";
  const seconds = [
    decimal(headers.get("retry-after-ms") ?? "") / 1000,
    decimal(value),
    (Date.parse(value) - Date.now()) / 1000,
    // Gemini has it in the body.
    decimal(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1] ?? ""),
  ].find(Number.isFinite);
  return seconds === undefined ? undefined : Math.max(0, Math.ceil(seconds));
}

function decimal(text: string): number {
  return text === "" ? Number.NaN : Number(text);
}
