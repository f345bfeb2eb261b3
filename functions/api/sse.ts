import type { Http } from "./http.ts";

/** Well inside the time after which gateways and proxies drop a silent connection. */
const HEARTBEAT_MS = 15_000;

/** A server-sent event stream of whole frames. It takes a frame only when the client has room for it. */
export function eventStream({ canStream }: Pick<Http, "canStream">, frames: AsyncIterable<string>): Response {
  const iterator = frames[Symbol.asyncIterator]();
  let heartbeat: NodeJS.Timeout | undefined;
  // Not piped through an encoder, whose `cancel` wouldn't wait for the frames to end.
  const bytes = new ReadableStream<Uint8Array>({
    async pull(controller): Promise<void> {
      if (canStream) heartbeat = setInterval(() => controller.enqueue(Buffer.from(":\n\n")), HEARTBEAT_MS);
      const next = await iterator.next().finally(() => clearInterval(heartbeat));
      if (next.done) controller.close();
      else controller.enqueue(Buffer.from(next.value));
    },
    async cancel(): Promise<void> {
      clearInterval(heartbeat);
      await iterator.return?.();
    },
  });
  // nginx would otherwise hold the frames back.
  const headers = { "content-type": "text/event-stream", "x-accel-buffering": "no" };
  return new Response(bytes, { headers });
}
