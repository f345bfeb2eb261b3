import { quoteInexact } from "../../base/numbers.ts";
import { failureOfErrorBody, failureOfStream } from "./failure.ts";
import { parseJsonObject } from "./json-object.ts";
import { CallFailed, MAX_REPLY_BYTES, REPLY_TOO_LARGE } from "./outcome.ts";
import { askProvider, type Fetch } from "./transport.ts";

/** JSON may spend six bytes on one byte of a reply, and needs some for its envelope. */
const MAX_EVENT_BYTES = 7 * MAX_REPLY_BYTES;

/** A stream spends some 250 bytes on each token, of about four bytes. This is twice what the largest reply takes. */
const MAX_STREAM_BYTES = 128 * MAX_REPLY_BYTES;

/** How long a server has to end a response whose reply is complete, so that its socket can be used again. */
const LINGER_MS = 1000;

/** Stops the library's streaming call, which would find no events in a reply that came whole. */
export class NotStreamed extends Error {}

/** Mends what a server sends, before the provider's library reads it. */
export type Repair = {
  whole?(json: Record<string, unknown>): Record<string, unknown>;
  /** Returns the events that these bytes complete. It is called once more, with none, when the response ends. */
  stream(bytes: Uint8Array | undefined): { events: Uint8Array; isLast: boolean };
};

/** One request to a provider. It bounds the response in size and in silence, which the provider's library doesn't. */
export class Exchange {
  repair: Repair | undefined;
  /** The server itself said that its reply is complete. */
  isComplete = false;
  /** Why the stream stopped early. The library is shown a clean end, so that it gives up a reply that was finished. */
  brokeOff: unknown;

  private readonly socket = new AbortController();
  private readonly asksForStream: boolean;
  private readonly idleSeconds: number;
  private body: AsyncIterator<Uint8Array> | undefined;
  private wholeReply: Record<string, unknown> | undefined;
  private stream: ReadableStreamDefaultController<Uint8Array> | undefined;
  private idleTimer: NodeJS.Timeout | undefined;
  private eventBytes = 0;
  private streamBytes = 0;

  constructor(asksForStream: boolean, idleSeconds: number) {
    this.asksForStream = asksForStream;
    this.idleSeconds = idleSeconds;
  }

  get signal(): AbortSignal {
    return this.socket.signal;
  }

  get cameWhole(): boolean {
    return this.wholeReply !== undefined;
  }

  readonly fetch: Fetch = async (input, init) => {
    if (this.wholeReply !== undefined) return Response.json(this.wholeReply);
    // Gemini's library would continue a long reply with further requests, for which no money was set aside.
    if (this.body !== undefined) return new Response("");

    const { headers, body } = await askProvider(input, init);
    this.body = body[Symbol.asyncIterator]();
    const { head, isJson } = await this.sniff();
    if (!isJson && this.asksForStream) return new Response(this.streamFrom(head), { headers });

    const json = await this.readWhole(head);
    if (json.error) throw new CallFailed(failureOfErrorBody(json, headers));
    this.wholeReply = this.repair?.whole?.(json) ?? json;
    this.isComplete = true;
    if (this.asksForStream) throw new NotStreamed();
    return Response.json(this.wholeReply);
  };

  /** Silence counts only once there is output: before that, a model may be reasoning or reading a long prompt. */
  sawEvent(hasOutput: boolean): void {
    this.eventBytes = 0;
    if (!hasOutput || this.stream === undefined) return;
    this.idleTimer ??= setTimeout(
      () => this.pass(undefined, new Error(`it was silent for ${this.idleSeconds} s (the connection's idleSeconds)`)),
      this.idleSeconds * 1000,
    );
    this.idleTimer.refresh();
  }

  /** The provider has sent its last event, so whatever then happens to the socket is of no consequence. */
  sawLastEvent(): void {
    this.isComplete = true;
    this.endStream();
  }

  hangUp(): void {
    clearTimeout(this.idleTimer);
    this.socket.abort();
  }

  /** Lets the response end in the background, and hangs up on a server that leaves it open. */
  release(): void {
    clearTimeout(this.idleTimer);
    const timer = setTimeout(() => this.hangUp(), LINGER_MS).unref();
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

  /** Goes by the first character, because simple servers label a stream as JSON, and JSON as anything. */
  private async sniff(): Promise<{ head: Uint8Array[]; isJson: boolean }> {
    const decoder = new TextDecoder();
    const head: Uint8Array[] = [];
    for (let chunk = await this.nextChunk(); chunk !== undefined; chunk = await this.nextChunk()) {
      head.push(chunk);
      const opening = decoder.decode(chunk, { stream: true }).trimStart();
      if (opening !== "") return { head, isJson: opening.startsWith("{") };
    }
    return { head, isJson: false };
  }

  private async readWhole(chunks: Uint8Array[]): Promise<Record<string, unknown>> {
    for (let chunk = await this.nextChunk(); chunk !== undefined; chunk = await this.nextChunk()) chunks.push(chunk);
    // In a whole reply a tool's arguments may be an object, whose numbers the library would round.
    const json = parseJsonObject(quoteInexact(new TextDecoder().decode(Buffer.concat(chunks))));
    if (json === undefined) throw new CallFailed(failureOfStream("its JSON is incomplete"), { interrupted: true });
    return json;
  }

  private streamFrom(head: Uint8Array[]): ReadableStream<Uint8Array> {
    return new ReadableStream({
      start: (controller) => {
        this.stream = controller;
        this.pass(Buffer.concat(head));
      },
      pull: async () => {
        try {
          while (this.stream !== undefined && !this.pass(await this.nextChunk()));
        } catch (error) {
          this.pass(undefined, error);
        }
      },
      cancel: () => {
        this.stream = undefined;
      },
    });
  }

  /** Hands the library what it can read of a chunk, and says whether that was anything. No chunk is the end. */
  private pass(chunk: Uint8Array | undefined, cause?: unknown): boolean {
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
    this.brokeOff = cause;
    this.stream.close();
    this.stream = undefined;
  }
}
