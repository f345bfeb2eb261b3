import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { CreateTableCommand, DescribeTableCommand, DynamoDBClient } from "@aws-sdk/client-dynamodb";
import dynalite from "dynalite";
import { dynamoItems } from "../../lib/platform/aws/items.ts";
import { TABLE_DEFINITION, TABLE_NAME } from "./table-definition.ts";

export async function createTable(client, definition): Promise<void> {
  await client.send(new CreateTableCommand(definition));
  const describe = new DescribeTableCommand({ TableName: definition.TableName });
  while ((await client.send(describe)).Table.TableStatus !== "ACTIVE") await sleep(2);
}

/** The table's DynamoDB side, against dynalite on loopback, in memory. */
export async function startDynalite() {
  const server = dynalite({ createTableMs: 0 });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const client = new DynamoDBClient({ endpoint: `http://127.0.0.1:${server.address().port}`, maxAttempts: 8 });
  await createTable(client, TABLE_DEFINITION);
  return {
    client,
    items: dynamoItems(client, TABLE_NAME),
    async close() {
      client.destroy();
      await promisify(server.close.bind(server))();
    },
  };
}

/** Call it before starting a backend on it, so that it is closed after that backend. */
export async function dynaliteForTest() {
  const { onTestFinished } = await import("vitest");
  const dynamodb = await startDynalite();
  onTestFinished(dynamodb.close);
  return dynamodb;
}
