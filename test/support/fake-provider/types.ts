import type { IncomingHttpHeaders } from "node:http";

/** `input` includes the cached tokens, and `output` the reasoning. Each format splits them in its own way. */
export type FakeUsage = {
  input: number;
  output: number;
  cacheRead?: number;
  cacheWrite?: number;
  reasoning?: number;
  /** Their sum by default. */
  total?: number;
};

export type FakeError = { status: number; code?: string; message?: string; retryAfter?: number | string };

type FakeFinishReason = "stop" | "length" | "tool_calls" | "content_filter";

export type ReplyOptions = {
  text?: string;
  /** A string is sent as it is, broken or not. */
  toolCalls?: { name: string; arguments: object | string; id?: string }[];
  reasoning?: string;
  finishReason?: FakeFinishReason;
  /** Null reports none, where the format allows that. */
  usage?: FakeUsage | null;
  delayMs?: number;
  /** Never answers. */
  hang?: true;
  error?: FakeError;
  /** After the content, the stream waits for this. */
  beforeEnd?: Promise<unknown>;
  /** After the content: an error event, a reset socket, a clean end without the finish, or silence. */
  failMidStream?: "throttle" | "drop" | "end" | "hang";
  /** After the whole reply: a reset socket, or one that is left open. */
  afterEnd?: "drop" | "hang";
};

export type Reply = string | ReplyOptions;

/** A message of any format, in the shape of Consort's own. */
export type FakeMessage =
  | { role: "user"; text: string }
  | { role: "assistant"; text: string; toolCalls: { id: string; name: string; arguments: string }[] }
  | { role: "tool"; results: { id: string; name: string; text: string; isError: boolean }[] };

export type FakeFile = { type: "file"; mediaType: string; bytes: number; sha256: string };

export type FakeCall = {
  /** `openai` is Chat Completions, which Azure and compatible servers speak too. */
  format: "openai" | "responses" | "anthropic" | "bedrock" | "gemini";
  path: string;
  model: string;
  system: string | undefined;
  /** The first user text. */
  prompt: string;
  messages: FakeMessage[];
  /** Every image and PDF, in order, those of tool results too. */
  files: FakeFile[];
  tools: string[];
  toolResults: { name: string; text: string }[];
  maxTokens: number | undefined;
  responseSchema: Record<string, unknown> | undefined;
  /** The turns, counted from 0, that carry a cache marker. */
  cacheMarkers: number[];
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
  /** The client hung up before the answer was complete. */
  aborted: boolean;
  /** A whole reply was sent: no error, and no failure in the stream. */
  finished: boolean;
  /** What the finished reply reported. */
  usage: FakeUsage | undefined;
};

export type Block =
  | { type: "text"; text: string }
  | { type: "reasoning"; text: string; signature: string | undefined }
  | { type: "call"; id: string; name: string; input: unknown; signature?: string }
  | { type: "result"; id: string; text: string; isError: boolean; files?: FakeFile[] }
  | FakeFile;

/** A request of any format, as the rules read it. Tool results are blocks of a user turn. */
export type Conversation = {
  model: string;
  system: string[];
  turns: { role: "user" | "assistant"; blocks: Block[] }[];
  tools: string[];
  toolSchemas: Record<string, unknown>[];
  maxTokens: number | undefined;
  /** Chat Completions was given the limit under its older name. */
  usesMaxTokens?: boolean;
  temperature?: number;
  effort?: string;
  responseSchema?: Record<string, unknown>;
  isStrict?: boolean;
  cacheMarkers?: number[];
  /** It asks for no stream. */
  isWhole?: boolean;
};

/** A reply with its defaults filled in. */
export type Answer = {
  text: string;
  reasoning: { text: string; signature: string } | undefined;
  toolCalls: { id: string; name: string; arguments: string }[];
  finishReason: FakeFinishReason;
  usage: FakeUsage | undefined;
};

export type WireFormat = {
  name: FakeCall["format"];
  path: RegExp;
  contentType: string;
  /** The provider's own refusal, unless the request carries the key. */
  authenticate(path: string, headers: IncomingHttpHeaders, apiKey: string): FakeError | undefined;
  /** Throws if the body isn't of this format. */
  read(path: string, body: unknown): Conversation;
  /** For a request that asks for no stream. */
  whole?(answer: Answer): object;
  content(answer: Answer, body: Record<string, unknown>): Uint8Array[];
  ending(answer: Answer, body: Record<string, unknown>): Uint8Array[];
  throttle(): Uint8Array;
  error(error: FakeError & { message: string }): { headers?: Record<string, string>; body: object };
};
