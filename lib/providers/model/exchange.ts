import { quoteInexact } from "../../base/numbers.ts";
import { failureOfErrorBody, failureOfStream } from "./failure.ts";
import { parseJsonObject } from "./json-object.ts";
import { CallFailed, MAX_REPLY_BYTES, REPLY_TOO_LARGE } from "./outcome.ts";
import { askProvider, type Fetch } from "./transport.ts";

/** JSON escaping can turn one byte of a reply into six, and the event's envelope adds more. */
const MAX_EVENT_BYTES = 7 * MAX_REPLY_BYTES;

/** A stream uses about 250 bytes for each 4-byte token. This is twice what the largest reply needs. */
const MAX_STREAM_BYTES = 128 * MAX_REPLY_BYTES;

/** How long a server has to end a response whose reply is complete, so that its socket can be used again. */
const LINGER_MS = 1000;

/** Thrown to abandon the SDK's streaming call when the server answered with plain JSON instead of events. */
export class NotStreamed extends Error {}

/** Fixes a server's non-standard response before the provider's library parses it. */
export type Repair = {
  whole?(json: Record<string, unknown>): Record<string, unknown>;
  /** Returns the events that these bytes complete. It is called once more, with none, when the response ends. */
  stream(bytes: Uint8Array | undefined): { events: Uint8Array; isLast: boolean };
};

/** One request to a provider. It adds the size limit and idle timeout that the provider's library lacks. */
export class Exchange {
  repair: Repair | undefined;
  /** The server itself said that its reply is complete. */
  isComplete = false;
  /** Why the stream stopped early. The library sees a normal end, so it still returns a reply that was complete. */
  streamError: unknown;

  private readonly controller = new AbortController();
  private body: AsyncIterator<Uint8Array> | undefined;
  private wholeReply: Record<string, unknown> | undefined;
  private stream: ReadableStreamDefaultController<Uint8Array> | undefined;
  private idleTimer: NodeJS.Timeout | undefined;
  private eventBytes = 0;
  private streamBytes = 0;

  constructor(
    private readonly asksForStream: boolean,
    private readonly idleSeconds: number,
  ) {}

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  get isUnstreamed(): boolean {
    return this.wholeReply !== undefined;
  }

  readonly fetch: Fetch = async (input, init) => {
    if (this.wholeReply !== undefined) return Response.json(this.wholeReply);
    // Gemini's library would continue a long reply with further requests, whose cost was not reserved.
    if (this.body !== undefined) return new Response("");

    const { headers, body } = await askProvider(input, init);
    this.body = body[Symbol.asyncIterator]();
    const { prefix, isJson } = await this.sniff();
    if (!isJson && this.asksForStream) return new Response(this.streamFrom(prefix), { headers });

    const json = await this.readWhole(prefix);
    if (json.error) throw new CallFailed(failureOfErrorBody(json, headers));
    this.wholeReply = this.repair?.whole?.(json) ?? json;
    this.isComplete = true;
    if (this.asksForStream) throw new NotStreamed();
    return Response.json(this.wholeReply);
  };

  /** The idle timer starts at the first output: until then, a model may be reasoning or reading a long prompt. */
  sawEvent(hasOutput: boolean): void {
    this.eventBytes = 0;
    if (!hasOutput || this.stream === undefined) return;
    this.idleTimer ??= setTimeout(
      () =>
        this.forward(undefined, new Error(`it was silent for ${this.idleSeconds} s (the connection's idleSeconds)`)),
      this.idleSeconds * 1000,
    );
    this.idleTimer.refresh();
  }

  /** The provider has sent its last event, so any later socket error is ignored. */
  sawLastEvent(): void {
    this.isComplete = true;
    this.endStream();
  }

  abort(): void {
    clearTimeout(this.idleTimer);
    this.controller.abort();
  }

  /** Drains the response in the background, and aborts if the server leaves it open. */
  release(): void {
    clearTimeout(this.idleTimer);
    const timer = setTimeout(() => this.abort(), LINGER_MS).unref();
    const drain = async (): Promise<void> => {
      while ((await this.nextChunk()) !== undefined);
      clearTimeout(timer);
    };
    drain().catch(() => {});
  }

  private async nextChunk(): Promise<Uint8Array | undefined> {
    const next = await this.body?.next();
    if (next === undefined || next.done) return undefined;
    this.eventBytes += next.value.length;
    this.streamBytes += next.value.length;
    if (this.eventBytes <= MAX_EVENT_BYTES && this.streamBytes <= MAX_STREAM_BYTES) return next.value;
    throw new CallFailed(REPLY_TOO_LARGE, { interrupted: true });
  }

  /** Tells JSON from a stream by the first character, because simple servers send the wrong content type. */
  private async sniff(): Promise<{ prefix: Uint8Array[]; isJson: boolean }> {
    const decoder = new TextDecoder();
    const prefix: Uint8Array[] = [];
    for (let chunk = await this.nextChunk(); chunk !== undefined; chunk = await this.nextChunk()) {
      prefix.push(chunk);
      const opening = decoder.decode(chunk, { stream: true }).trimStart();
      if (opening !== "") return { prefix, isJson: opening.startsWith("{") };
    }
    return { prefix, isJson: false };
  }

  private async readWhole(chunks: Uint8Array[]): Promise<Record<string, unknown>> {
    for (let chunk = await this.nextChunk(); chunk !== undefined; chunk = await this.nextChunk()) chunks.push(chunk);
    // In a whole reply a tool's arguments may be an object, whose numbers the library would round.
    const json = parseJsonObject(quoteInexact(new TextDecoder().decode(Buffer.concat(chunks))));
    if (json === undefined) throw new CallFailed(failureOfStream("its JSON is incomplete"), { interrupted: true });
    return json;
  }

  private streamFrom(prefix: Uint8Array[]): ReadableStream<Uint8Array> {
    return new ReadableStream({
      start: (queue) => {
        this.stream = queue;
        this.forward(Buffer.concat(prefix));
      },
      pull: async () => {
        try {
          while (this.stream !== undefined && !this.forward(await this.nextChunk()));
        } catch (error) {
          this.forward(undefined, error);
        }
      },
      cancel: () => {
        this.stream = undefined;
      },
    });
  }

  /** Forwards a chunk's complete events to the library, and returns whether there were any. No chunk means the end. */
  private forward(chunk: Uint8Array | undefined, cause?: unknown): boolean {
    if (this.stream === undefined) return false;
    const { events, isLast } = this.repair?.stream(chunk) ?? { events: chunk, isLast: false };
    const hasEvents = events !== undefined && events.length > 0;
    if (hasEvents) this.stream.enqueue(events);
    if (isLast) this.sawLastEvent();
    if (chunk === undefined) this.endStream(cause);
    return hasEvents;
  }

  private endStream(cause?: unknown): void {
    if (this.stream === undefined) return;
    this.streamError = cause;
    this.stream.close();
    this.stream = undefined;
  }
}
