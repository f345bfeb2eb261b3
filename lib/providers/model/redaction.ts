import { clip, endOf } from "../../base/phrases.ts";
import type { Reply } from "./outcome.ts";
import { findSecrets, settledLength } from "./secret-search.ts";

const REDACTED = "[redacted]";
const MAX_MESSAGE_CHARACTERS = 1000;
/** Leaves room in a message for the words before it. */
const MAX_OUTPUT_CHARACTERS = 800;

// Keyless servers are given dummy keys such as "ollama" or "EMPTY", and a model may have good reason to write those.
// Over-redacting an error does little harm, so its threshold is lower.
const SHORTEST_SECRET_IN_REPLY = 8;
const SHORTEST_SECRET_IN_ERROR = 4;

const CREDENTIAL_HEADER = /auth(?!or)|authori[sz]ation|key(?!word)|token|secret|cookie|passw|signature|credential|jwt/i;

/** A dummy key such as "not-needed". A longer run of letters isn't a word, and may be a real key. */
const PLACEHOLDER = /^[a-z]{1,12}([-_ ][a-z]{1,12})*$/;

/** Errors are redacted of every header value too. Replies only of credentials, to avoid damaging output. */
export type Secrets = { inErrors: string[]; inReplies: string[] };

type Credentials = {
  apiKey?: string;
  secret?: string;
  headers?: Record<string, string>;
  env?: Record<string, string>;
  baseUrl?: string;
};

export function secretsOf({ apiKey, secret, headers = {}, env = {}, baseUrl = "" }: Credentials): Secrets {
  const keys = [...[apiKey, secret].filter((key) => key !== undefined), ...querySecrets(baseUrl), ...envSecrets(env)];
  const credentials = Object.entries(headers).flatMap(([name, value]) => (CREDENTIAL_HEADER.test(name) ? [value] : []));
  return {
    inErrors: [...keys, ...Object.values(headers)].flatMap(withParts),
    inReplies: [...keys, ...credentials].flatMap((value) =>
      withParts(value).filter((part) => !PLACEHOLDER.test(bareToken(part))),
    ),
  };
}

/** Every value, and the password of one that is a URL. A path, such as HOME's, is left in: results are full of it. */
function envSecrets(env: Record<string, string>): string[] {
  return Object.entries(env)
    .filter(([name, value]) => !value.startsWith("/") || CREDENTIAL_HEADER.test(name))
    .flatMap(([, value]) => [value, URL.parse(value)?.password ?? ""]);
}

/** A URL's whole query, and each value in it, both as it is sent and as a server reads it. */
function querySecrets(url: string): string[] {
  const query = URL.parse(url)?.search.slice(1);
  if (!query) return [];
  const sent = query.split("&").map((pair) => pair.slice(pair.indexOf("=") + 1));
  return [query, ...sent, ...new URLSearchParams(query).values()];
}

export function withCredentials({ inErrors, inReplies }: Secrets, credentials: string[]): Secrets {
  return { inErrors: [...inErrors, ...credentials], inReplies: [...inReplies, ...credentials] };
}

/** For what a model or a tool wrote. */
export function redactText(text: string, secrets: Secrets): string {
  return redact(text, secrets.inReplies, SHORTEST_SECRET_IN_REPLY);
}

/** Passes a stream's text on, redacted. It holds back an end that more text could turn into a secret. */
export function redactingStream(secrets: Secrets, send: (text: string) => void): (text: string) => void {
  const settled = settledLength(secrets.inReplies.filter((secret) => secret.length >= SHORTEST_SECRET_IN_REPLY));
  let held = "";
  return (text) => {
    held += text;
    // Nor is half a character sent.
    const length = settled(held.replace(/[\ud800-\udbff]$/, ""));
    if (length > 0) send(redactText(held.slice(0, length), secrets));
    held = held.slice(length);
  };
}

export function redactReply(reply: Reply, secrets: Secrets): Reply {
  return {
    ...reply,
    text: redactText(reply.text, secrets),
    toolCalls: reply.toolCalls.map((call) => ({
      ...call,
      name: redactText(call.name, secrets),
      arguments: redactText(call.arguments, secrets),
    })),
    ...(reply.replay !== undefined && { replay: redactText(reply.replay, secrets) }),
  };
}

/** Redacts first and cuts after, so that the cut can't leave the first half of a key behind. */
export function redactError(message: string, secrets: Secrets): string {
  return clip(redact(message, secrets.inErrors, SHORTEST_SECRET_IN_ERROR), MAX_MESSAGE_CHARACTERS - 1);
}

/** For a program's output, whose last lines say why it stopped. */
export function redactEnd(output: string, secrets: Secrets): string {
  return endOf(redact(output, secrets.inErrors, SHORTEST_SECRET_IN_ERROR), MAX_OUTPUT_CHARACTERS);
}

function bareToken(value: string): string {
  return value.replace(/^(Basic|Bearer|Token)\s+/i, "");
}

/** A server may echo a header whole, its token alone, or the user and password that a Basic token holds. */
function withParts(value: string): string[] {
  const token = bareToken(value);
  if (!/^Basic\s/i.test(value)) return [value, token];
  const login = Buffer.from(token, "base64").toString();
  const [user = "", ...password] = login.split(":");
  // Some services take the key as the user, with no password.
  return [value, token, login, password.join(":") || user];
}

function redact(text: string, secrets: string[], shortest: number): string {
  const long = secrets.filter((secret) => secret.length >= shortest);
  let redacted = "";
  let position = 0;
  for (const { start, end } of findSecrets(text, long)) {
    redacted += text.slice(position, start) + REDACTED;
    position = end;
  }
  return redacted + text.slice(position);
}
