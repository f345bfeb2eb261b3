import { Webhook } from "standardwebhooks";
import { z } from "zod";
import { withTimeout } from "../../base/http/abort.ts";
import { sendRequest } from "../../base/http/client.ts";
import type { Event } from "../../store/events.ts";

export const POST_TIMEOUT_SECONDS = 10;

const codeSchema = z.object({ code: z.string() });

export type Receiver = { url: string; secret: string; headers?: Record<string, string> };

/**
 * Undefined if the receiver took the event, and otherwise a status or a code. Nothing else of a reply is read, as it
 * could echo a secret.
 */
export async function postEvent(receiver: Receiver, event: Event, signal: AbortSignal): Promise<string | undefined> {
  const url = new URL(receiver.url);
  const body = JSON.stringify({ type: event.type, timestamp: event.timestamp, data: event.data });
  const now = new Date();
  const headers = new Headers(receiver.headers);
  headers.set("content-type", "application/json");
  headers.set("webhook-id", event.id);
  headers.set("webhook-timestamp", String(Math.floor(now.getTime() / 1000)));
  headers.set("webhook-signature", new Webhook(receiver.secret).sign(event.id, now, body));

  const timeout = new Error("timeout");
  try {
    const response = await withTimeout(POST_TIMEOUT_SECONDS * 1000, timeout, signal, (deadline) =>
      sendRequest(url, { method: "POST", headers, body, signal: deadline }),
    );
    response.body.destroy();
    return response.status < 300 ? undefined : `HTTP ${response.status}`;
  } catch (error) {
    if (error === timeout) return "timeout";
    const code = signal.aborted ? "ABORT_ERR" : (codeSchema.safeParse(error).data?.code ?? "Error");
    // undici's name for a connection that the other side closed.
    return code === "UND_ERR_SOCKET" ? "ECONNRESET" : code;
  }
}
