import { ApiError } from "../api.ts";

// A write's key is in sessionStorage from before it is sent until its outcome is known, so it outlasts a reload.

const PREFIX = "consort-unanswered ";
const KEY_LENGTH = 32;

/** After these, an earlier try with the same key may still have been carried out. */
const INCONCLUSIVE = [401, 408, 429];

function isConclusive(error: unknown): boolean {
  return error instanceof ApiError && error.problem.status < 500 && !INCONCLUSIVE.includes(error.problem.status);
}

/** `crypto.randomUUID` is missing from a page that is served over plain HTTP by another machine. */
function newKey(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(KEY_LENGTH / 2));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function isUnanswered(write: string): boolean {
  return sessionStorage.getItem(PREFIX + write) !== null;
}

/** What the try that got no answer was of, if there is one. */
export function unansweredRequest(write: string): unknown {
  const last = sessionStorage.getItem(PREFIX + write);
  return last === null ? undefined : JSON.parse(last.slice(KEY_LENGTH));
}

export function markAnswered(write: string): void {
  sessionStorage.removeItem(PREFIX + write);
}

/** Sends a write with an Idempotency-Key. Until a try is answered, each try of the same `request` has the same key. */
export async function sendOnce<Reply>(
  write: string,
  request: unknown,
  send: (header: { "Idempotency-Key": string }) => Promise<Reply>,
): Promise<Reply> {
  const [last, text] = [sessionStorage.getItem(PREFIX + write), JSON.stringify(request)];
  const key = last?.slice(KEY_LENGTH) === text ? last.slice(0, KEY_LENGTH) : newKey();
  sessionStorage.setItem(PREFIX + write, key + text);
  try {
    const reply = await send({ "Idempotency-Key": key });
    markAnswered(write);
    return reply;
  } catch (error) {
    if (isConclusive(error)) markAnswered(write);
    throw error;
  }
}
