import type { Usage } from "../../store/usage.ts";
import type { ToolCall } from "./request.ts";

export type FinishReason = "stop" | "length" | "tool_calls" | "content_filter" | "other";

export type Reply = {
  type: "reply";
  text: string;
  toolCalls: ToolCall[];
  replay?: string;
  finishReason: FinishReason;
  usage: Usage;
  /** What a reader of the answer should know about the call, such as a setting that the model doesn't take. */
  caveats?: string[];
};

/** By remedy: retry a `transient` later, have a person fix a `blocked`, change a `refused` request. */
export type Failure =
  | { type: "transient"; message: string; retryAfterSeconds?: number }
  | { type: "blocked"; code: "bad_credentials" | "quota_spent" | "model_unavailable"; message: string }
  | { type: "refused"; code: "provider_refused" | "reply_too_large" | "file_unsupported"; message: string };

export const MAX_REPLY_BYTES = 2 * 1024 * 1024;

export const REPLY_TOO_LARGE: Failure = {
  type: "refused",
  code: "reply_too_large",
  message: "The model's reply passed the limit of 2 MB. Ask for less, or lower maxTokens.",
};

/** `interrupted` marks a failure after the provider may have begun to work, and so to bill. */
export type CallOutcome = Reply | (Failure & { interrupted?: true }) | { type: "aborted" };

/** Carries an already classified failure up through the provider's library. */
export class CallFailed extends Error {
  readonly failure: Failure;
  readonly interrupted: boolean;

  constructor(failure: Failure, { interrupted = false }: { interrupted?: boolean } = {}) {
    super(failure.message);
    this.failure = failure;
    this.interrupted = interrupted;
  }
}

/** The stream held an error before any output. Treated like an HTTP error, so it doesn't count as billed. */
export class DeclinedInStream extends CallFailed {}
