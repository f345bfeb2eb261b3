import { EventEmitter, on, once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { latch } from "../../support/latch.ts";

export type Relay = {
  url: string;
  /** How many replies the client has hung up on. */
  abandoned(): number;
  /** Resolves when the reply to the next request that contains `text` is a few tokens long. */
  midStream(text: string): Promise<void>;
  /** Keeps back the end of each Chat Completions reply, until the function that it returns is called. */
  holdEndings(): () => void;
  close(): void;
};

/** Every format opens its stream with fewer events than this. */
const EVENTS_TO_MID_STREAM = 8;

/** Passes requests and replies on unchanged. Neither server says when it has begun to stream, so this watches. */
export async function startRelay(target: string): Promise<Relay> {
  const streams = new EventEmitter();
  let abandoned = 0;
  let held: Promise<void> | undefined;
  const server = createServer((incoming, outgoing) => {
    let sent = "";
    let received = "";
    const upstream = request(target + incoming.url, { method: incoming.method, headers: incoming.headers }, (reply) => {
      outgoing.writeHead(reply.statusCode, reply.headers);
      if (held) passHolding(reply, outgoing, held).catch(() => outgoing.destroy());
      else reply.pipe(outgoing);
      reply.on("data", (chunk) => {
        received += chunk;
        if (received.split("data:").length > EVENTS_TO_MID_STREAM) streams.emit("streaming", sent);
      });
    });
    upstream.on("error", () => outgoing.destroy());
    incoming.pipe(upstream);
    incoming.on("data", (chunk) => {
      sent += chunk;
    });
    outgoing.on("close", () => {
      // A client may also hang up between a stream's last event and the end of the response.
      if (!/\[DONE\]|message_stop|response\.completed/.test(received) && !outgoing.writableEnded) abandoned++;
      upstream.destroy();
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    abandoned: () => abandoned,
    async midStream(text) {
      for await (const [sent] of on(streams, "streaming")) if (sent.includes(text)) return;
    },
    holdEndings() {
      const { opened, open } = latch();
      held = opened;
      return () => {
        held = undefined;
        open();
      };
    },
    close: () => server.close().closeAllConnections(),
  };
}

async function passHolding(reply: IncomingMessage, outgoing: ServerResponse, held: Promise<void>): Promise<void> {
  for await (const line of createInterface({ input: reply })) {
    if (line.includes('"finish_reason":"')) await held;
    outgoing.write(`${line}\n`);
  }
  outgoing.end();
}
