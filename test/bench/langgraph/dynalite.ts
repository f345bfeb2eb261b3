import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { ClassicLevel } from "classic-level";

// dynalite without its HTTP server and the cost of a socket. These are its inner modules, so its
// version is pinned.

type Done = (error: unknown, reply?: object) => void;
type Level = { _get(key: string, options: object): Promise<unknown>; _getSync(key: string, options: object): unknown };
type Store = { db: Level; lifecycleManager: { gracefulClose(done: Done): void } };
type Rules = { types: object; custom?: unknown };
type Validations = {
  checkTypes(input: unknown, types: object): object;
  checkValidations(input: object, types: object, custom: unknown, store: Store): void;
};

type Request = { headers: Record<string, string>; body?: string | Uint8Array };
type Response = { statusCode: number; headers: Record<string, string>; body: Uint8Array };

/** Stands where the SDK's HTTP handler would. */
type Dynalite = { handle(request: Request): Promise<{ response: Response }>; close(): Promise<void> };

const require = createRequire(import.meta.url);
const databases: { create(options: { path: string; createTableMs: number }): Store } = require("dynalite/db");
const validations: Validations = require("dynalite/validations");

function isRefusal(error: unknown): error is { statusCode: number; body: object } {
  return error instanceof Object && "statusCode" in error && "body" in error;
}

function answer(statusCode: number, document: unknown): { response: Response } {
  const headers = { "content-type": "application/x-amz-json-1.0" };
  return { response: { statusCode, headers, body: Buffer.from(JSON.stringify(document)) } };
}

function openDynalite(path: string): Dynalite {
  const store = databases.create({ path, createTableMs: 0 });
  // A read of LevelDB takes less time than handing it to another thread does.
  store.db._get = async (key: string, options: object): Promise<unknown> => store.db._getSync(key, options);
  const underWay = new Set<Promise<unknown>>();
  let isClosing = false;
  const operations = new Map<string, (input: unknown) => Promise<unknown>>();

  function operationOf(target: string): (input: unknown) => Promise<unknown> {
    const name = target.replace(/^.*\.(.)/, (_, first: string) => first.toLowerCase());
    const { types, custom }: Rules = require(`dynalite/validations/${name}.js`);
    const action: (store: Store, input: object, done: Done) => void = require(`dynalite/actions/${name}.js`);
    const act = promisify(action);
    const operation = async (given: unknown): Promise<unknown> => {
      const input = validations.checkTypes(given, types);
      validations.checkValidations(input, types, custom, store);
      if (isClosing) throw new Error("The table is closed");
      const acting = act(store, input);
      underWay.add(acting);
      return acting.finally(() => underWay.delete(acting));
    };
    operations.set(target, operation);
    return operation;
  }

  return {
    async handle({ headers: { "x-amz-target": target = "" }, body = "" }: Request): Promise<{ response: Response }> {
      const operation = operations.get(target) ?? operationOf(target);
      try {
        return answer(
          200,
          await operation(JSON.parse(typeof body === "string" ? body : new TextDecoder().decode(body))),
        );
      } catch (error) {
        if (isRefusal(error)) return answer(error.statusCode, error.body);
        throw error;
      }
    },
    async close(): Promise<void> {
      // A query that met a closed LevelDB halfway would throw where nothing can catch it.
      isClosing = true;
      await Promise.allSettled(underWay);
      await promisify(store.lifecycleManager.gracefulClose).call(store.lifecycleManager);
    },
  };
}

/** Steps of the SDK that a call within the process has no use for. */
const FOR_THE_NETWORK = ["contentLength", "getUserAgent", "hostHeader", "recursionDetection", "httpSigning"];

/** dynalite ends a query by calling its iterator's `return`, which Level's lack, so each query would leak one. */
async function letIteratorsReturn(path: string): Promise<void> {
  const level = new ClassicLevel(path);
  await level.open();
  for (const sample of [level.values(), level.keys()]) {
    Object.getPrototypeOf(sample).return ??= function () {
      return this.close();
    };
  }
  await level.close();
}

export async function startInProcess(folder: string) {
  await letIteratorsReturn(join(folder, "table"));
  const dynalite = openDynalite(join(folder, "table"));
  const credentials = { accessKeyId: "local", secretAccessKey: "local" };
  const client = new DynamoDBClient({
    endpoint: "http://localhost",
    region: "local",
    credentials,
    requestHandler: dynalite,
  });
  for (const name of FOR_THE_NETWORK) client.middlewareStack.remove(`${name}Middleware`);
  return { client, close: dynalite.close };
}
