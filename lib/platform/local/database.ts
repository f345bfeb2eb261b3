import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { Agent } from "node:http";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import {
  CreateTableCommand,
  type CreateTableCommandInput,
  DescribeTableCommand,
  DynamoDBClient,
  ListTablesCommand,
} from "@aws-sdk/client-dynamodb";
import { ClassicLevel } from "classic-level";
import dynalite from "dynalite";

export type Database = { client: DynamoDBClient; close(): Promise<void> };

/**
 * An empty LevelDB, opened for its lock, which the system releases however the process ends. dynalite's own
 * would do, but it meets a held lock with an uncaught exception.
 */
async function takeLock(path: string): Promise<ClassicLevel | undefined> {
  const lock = new ClassicLevel(path);
  try {
    await lock.open();
    return lock;
  } catch (error) {
    const cause = error instanceof Error ? error.cause : undefined;
    if (cause instanceof Error && "code" in cause && cause.code === "LEVEL_LOCKED") return undefined;
    throw cause ?? error;
  }
}

/** dynalite ends a query by calling its iterator's `return`, which Level's lack, so each query would leak one. */
async function letIteratorsReturn(level: ClassicLevel): Promise<void> {
  for (const sample of [level.values(), level.keys()]) {
    Object.getPrototypeOf(sample).return ??= function (this: { close(): Promise<void> }): Promise<void> {
      return this.close();
    };
    await sample.close();
  }
}

/**
 * Starts dynalite in `folder`, reachable only through a socket that is this user's alone.
 * Undefined if another process has it open.
 */
export async function openDatabase(folder: string, table: CreateTableCommandInput): Promise<Database | undefined> {
  const lock = await takeLock(join(folder, "lock"));
  if (!lock) return undefined;
  await letIteratorsReturn(lock);
  // Not in the data folder, whose path may be longer than the hundred or so bytes that a socket's may be.
  const socketFolder = await mkdtemp(join(tmpdir(), "consort-"));
  const socket = join(process.platform === "win32" ? "\\\\?\\pipe" : "", socketFolder, "dynamodb");
  const server = dynalite({ path: join(folder, "table"), createTableMs: 0 });
  server.keepAliveTimeout = 0;
  await once(server.listen(socket), "listening");

  const httpAgent = Object.assign(new Agent({ keepAlive: true, maxSockets: 64 }), {
    createConnection: () => connect(socket),
  });
  const client = new DynamoDBClient({
    endpoint: "http://localhost",
    region: "local",
    credentials: { accessKeyId: "local", secretAccessKey: "local" },
    // Given here so that the user's own AWS settings can't reach this client.
    defaultsMode: "standard",
    useFipsEndpoint: false,
    useDualstackEndpoint: false,
    maxAttempts: 8,
    requestHandler: { httpAgent, connectionTimeout: 0 },
  });
  await ensureTable(client, table);

  return {
    client,
    async close(): Promise<void> {
      client.destroy();
      server.closeAllConnections();
      await promisify(server.close.bind(server))();
      await rm(socketFolder, { recursive: true, force: true });
      await lock.close();
    },
  };
}

async function ensureTable(client: DynamoDBClient, table: CreateTableCommandInput): Promise<void> {
  const { TableNames } = await client.send(new ListTablesCommand());
  if (TableNames?.length) return;
  await client.send(new CreateTableCommand(table));
  const describe = new DescribeTableCommand({ TableName: table.TableName });
  while ((await client.send(describe)).Table?.TableStatus !== "ACTIVE") await sleep(2);
}
