import type { Measure } from "./metrics.ts";
import type { Table } from "./table.ts";

/** Immutable objects under slash-separated keys. */
export interface Blobs {
  put(key: string, bytes: Uint8Array): Promise<void>;
  get(key: string): Promise<Uint8Array | undefined>;
  /** Removes every object whose key starts with `folder/`, for good. */
  deleteFolder(folder: string): Promise<void>;
}

/** Secrets are written once: a new value gets a new name, so a second `create` changes nothing. */
export interface Secrets {
  create(name: string, value: string): Promise<void>;
  get(name: string): Promise<string | undefined>;
  delete(name: string): Promise<void>;
}

export type MachineName = "chain" | "supervisor";
export type ExecutionStatus = "running" | "ended" | "missing";

export interface Workflows {
  /** A name starts one execution, however often it is given. False if that one has ended, or had another input. */
  start(machine: MachineName, name: string, input: object): Promise<boolean>;
  status(machine: MachineName, name: string): Promise<ExecutionStatus>;
}

/** `failed` if the function threw, or Lambda declined to run it. `payload` is JSON either way. */
export type Invocation = { failed: boolean; payload: string };

/** The Lambda functions that agents may call as tools. */
export interface ToolFunctions {
  allowed: readonly string[];
  /** Runs the function at most once. A rejection means that nobody knows whether it ran. */
  invoke(arn: string, payload: object, signal: AbortSignal): Promise<Invocation>;
}

/** Ids, codes and numbers. Prompts, replies and secrets are never logged. */
export type LogFields = Record<string, string | number | boolean | null | undefined>;

export interface Log {
  info(message: string, fields?: LogFields): void;
  warn(message: string, fields?: LogFields): void;
  error(message: string, fields?: LogFields): void;
}

export interface Storage {
  table: Table;
  blobs: Blobs;
}

/** Everything outside the process that Consort's rules touch. */
export interface Platform extends Storage {
  secrets: Secrets;
  workflows: Workflows;
  toolFunctions: ToolFunctions;
  log: Log;
  measure: Measure;
  adminKey(): Promise<string>;
  /** Connections that exist without being stored, by name. A stored one of the same name wins. */
  presetConnections: ReadonlyMap<string, unknown>;
  /** Aborts when the process is shutting down. A Lambda gets no such notice. */
  closing: AbortSignal;
}
