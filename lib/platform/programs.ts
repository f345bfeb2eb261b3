import type { Readable, Writable } from "node:stream";

/** `env` is the program's whole environment. */
export type Place = { env?: Record<string, string>; cwd?: string };

/** `how` follows the program's name in a sentence. `stderr` is the end of what it wrote there, and may hold secrets. */
export type Ending = { how: string; stderr: string };

export interface Program {
  stdin: Writable;
  stdout: Readable;
  /** Resolves once it has exited, and what it started is gone too. */
  ended: Promise<Ending>;
  /** An idle program is stopped after a while, and sooner if another needs its room. */
  setIdle(isIdle: boolean): void;
  stop(): Promise<Ending>;
}

export class NotStarted extends Error {}

/** `handler` is `path` or `path#export`. With no event, the module is only loaded. */
export type HandlerCall = { handler: string; event?: object; seconds: number };

/** What a handler returned or threw, as Lambda would give it, or how its process ended without doing either. */
export type HandlerOutcome = { kind: "returned" | "threw" | "unloadable"; payload: string } | Ending;

/** The user's own programs, on the backend's machine. Both calls wait for room, and reject with `NotStarted` if nothing ran. */
export interface Programs {
  /** One that `isBrief` doesn't wait for room. */
  start(command: readonly string[], place: Place & { isBrief?: boolean }, signal: AbortSignal): Promise<Program>;
  /** Uses a process of its own, which is gone when this settles. */
  callHandler(call: HandlerCall, place: Place, signal: AbortSignal): Promise<HandlerOutcome>;
}
