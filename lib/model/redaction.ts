import type { RemoteConnection } from "./connection.ts";
import type { Failure, Reply } from "./outcome.ts";

const REDACTED = "[redacted]";
const MAX_MESSAGE_CHARACTERS = 1000;

// Keyless servers are given dummy keys such as "ollama" or "EMPTY", and a model may have good reason to write those.
// An error is no one's work, so it can afford to lose shorter words.
const SHORTEST_SECRET_IN_REPLY = 8;
const SHORTEST_SECRET_IN_ERROR = 4;

export function secretsOf({ apiKey, headers = {} }: RemoteConnection): string[] {
  const values = Object.values(headers);
  const bareTokens = values.map((value) => value.replace(/^(Basic|Bearer|Token)\s+/i, ""));
  return [...(apiKey === undefined ? [] : [apiKey]), ...values, ...bareTokens];
}

export function redactReply(reply: Reply, secrets: string[]): Reply {
  const redact = redactor(secrets, SHORTEST_SECRET_IN_REPLY);
  return {
    ...reply,
    text: redact(reply.text),
    toolCalls: reply.toolCalls.map((call) => ({ ...call, name: redact(call.name), arguments: redact(call.arguments) })),
    ...(reply.replay !== undefined && { replay: redact(reply.replay) }),
  };
}

/** Redacts first and cuts after, so that the cut can't leave the first half of a key behind. */
export function redactFailure(failure: Failure, secrets: string[]): Failure {
  const redact = redactor(secrets, SHORTEST_SECRET_IN_ERROR);
  return { ...failure, message: cut(redact(failure.message), MAX_MESSAGE_CHARACTERS) };
}

/** At most `length` UTF-16 units, and never half a character. */
export function cut(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

function redactor(secrets: string[], shortest: number): (text: string) => string {
  const spellings = secrets
    .filter((secret) => secret.length >= shortest)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)])
    // Longest first, in case one secret contains another.
    .sort((a, b) => b.length - a.length);
  return (text) => spellings.reduce((rest, spelling) => rest.replaceAll(spelling, REDACTED), text);
}
