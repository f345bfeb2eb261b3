// The `awslambda` global of Lambda's Node runtime, inside a sandbox. Chunks go to the parent process.
import { Writable } from "node:stream";
import { finished } from "node:stream/promises";

/** The runtime's stream is a plain object that has only these of a Writable's methods. */
const METHODS = ["cork", "uncork", "destroy", "end", "on", "once", "off", "addListener", "removeListener", "emit"];

const streamingHandlers = new WeakSet();
const preludes = new WeakMap<object, string>();

export const isStreaming = (handler: object) => streamingHandlers.has(handler);

export const awslambda = {
  streamifyResponse(handler: object) {
    streamingHandlers.add(handler);
    return handler;
  },
  HttpResponseStream: {
    from(stream: object, metadata: object) {
      preludes.set(stream, JSON.stringify(metadata) + "\0".repeat(8));
      return stream;
    },
  },
};

export function openResponse() {
  const sink = new Writable({
    write: (chunk, _encoding, done) => void process.send({ chunk: chunk.toString("base64") }, done),
  });
  const stream = {
    ...Object.fromEntries(METHODS.map((name) => [name, sink[name].bind(sink)])),
    // As on Lambda, only `write` sends the prelude: a response that is merely ended has none.
    write(chunk: string | Uint8Array) {
      if (preludes.has(stream)) sink.write(preludes.get(stream));
      preludes.delete(stream);
      return sink.write(chunk);
    },
  };
  const onMessage = ({ left }) => left && sink.destroy();
  process.on("message", onMessage);
  return {
    stream,
    async ended() {
      if (!sink.writableEnded && !sink.destroyed) throw new Error("Response stream is not finished.");
      await finished(sink).catch(() => undefined);
    },
    release: () => void process.off("message", onMessage),
  };
}
