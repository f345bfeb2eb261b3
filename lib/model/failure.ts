import { APICallError } from "@ai-sdk/provider";
import { z } from "zod";
import { parseJsonObject } from "./json-object.ts";
import { CallFailed, type Failure } from "./outcome.ts";

// These come as a 400 or a 429, like faults that do pass with time, so only their words tell them apart.
const QUOTA_SPENT =
  /insufficient_quota|billing_(error|hard_limit|not_active)|credit balance is too low|specified (workspace )?API usage limits|spend(ing)?[ _]limit|too many tokens per day/i;
const BAD_CREDENTIALS = /ExpiredToken|UnrecognizedClient|invalid_api_key|API_KEY_INVALID/;
const BEDROCK_BUSY = /ThrottlingException|ServiceQuotaExceededException/;

/** Timeout, conflict, Bedrock's "the model failed", and throttling. */
const TRANSIENT_STATUSES = new Set([408, 409, 424, 429]);

const messageSchema = z.union([
  z.string(),
  z.object({ error: z.object({ message: z.string() }) }).transform((body) => body.error.message),
  z.object({ message: z.string() }).transform((body) => body.message),
  z.object({ Message: z.string() }).transform((body) => body.Message),
  z.object({ error: z.string() }).transform((body) => body.error),
]);

/** What an HTTP error means for the run. */
export function failureOfResponse(status: number, headers: Headers, body: string): Failure {
  const said = messageSchema.safeParse(parseJsonObject(body)).data ?? body.trim();
  const message = `The provider answered ${status}${said === "" ? "" : `: ${said}`}`;
  const evidence = `${headers.get("x-amzn-errortype") ?? ""} ${body}`;

  if (status === 402 || QUOTA_SPENT.test(evidence)) return { type: "blocked", code: "quota_spent", message };
  if (status === 401 || status === 403 || BAD_CREDENTIALS.test(evidence)) {
    return { type: "blocked", code: "bad_credentials", message };
  }
  if (status >= 500 || TRANSIENT_STATUSES.has(status) || BEDROCK_BUSY.test(evidence)) {
    const retryAfterSeconds = retryAfter(headers);
    return { type: "transient", message, ...(retryAfterSeconds !== undefined && { retryAfterSeconds }) };
  }
  return { type: "refused", code: "provider_refused", message };
}

/** What an error event, or a broken connection, means once the provider has begun to answer. */
export function failureOfStream(error: unknown): Failure {
  const message = `The provider's reply broke off: ${explain(error)}`;
  const evidence = error instanceof Error ? error.message : JSON.stringify(error);
  return QUOTA_SPENT.test(evidence)
    ? { type: "blocked", code: "quota_spent", message }
    : { type: "transient", message };
}

/** What anything thrown during a call means. */
export function failureOfError(error: unknown): Failure {
  if (error instanceof CallFailed) return error.failure;
  // The SDK gives a status to an error that opens the stream, although HTTP said 200.
  if (APICallError.isInstance(error) && error.statusCode !== undefined && error.statusCode >= 400) {
    return failureOfResponse(error.statusCode, new Headers(error.responseHeaders), error.responseBody ?? error.message);
  }
  return failureOfStream(error);
}

/** Whether the provider answered the request with an error, or never got it. */
export function wasDeclined(error: unknown): boolean {
  if (error instanceof CallFailed || (APICallError.isInstance(error) && (error.statusCode ?? 0) >= 400)) return true;
  return /ECONNREFUSED|ENOTFOUND|EAI_AGAIN/.test(explain(error));
}

/** The innermost cause says the most: "connect ECONNREFUSED", where the outermost says "fetch failed". */
export function explain(error: unknown): string {
  if (error instanceof AggregateError) return error.errors.map(explain).join("; ");
  if (error instanceof Error) return error.cause instanceof Error ? explain(error.cause) : error.message;
  return messageSchema.safeParse(error).data ?? JSON.stringify(error);
}

/** In whole seconds, rounded up, which is what a Wait state takes. */
function retryAfter(headers: Headers): number | undefined {
  const value = headers.get("retry-after") ?? "";
  const seconds = [
    decimal(headers.get("retry-after-ms") ?? "") / 1000,
    decimal(value),
    (Date.parse(value) - Date.now()) / 1000,
  ].find(Number.isFinite);
  return seconds === undefined ? undefined : Math.max(0, Math.ceil(seconds));
}

function decimal(text: string): number {
  return text === "" ? Number.NaN : Number(text);
}
