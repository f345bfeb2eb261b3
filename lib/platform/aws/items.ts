import { setTimeout as sleep } from "node:timers/promises";
import type { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import {
  BatchGetCommand,
  BatchWriteCommand,
  DeleteCommand,
  DynamoDBDocumentClient,
  GetCommand,
  PutCommand,
  type PutCommandInput,
  QueryCommand,
  UpdateCommand,
  type UpdateCommandInput,
} from "@aws-sdk/lib-dynamodb";
import {
  type Expected,
  IndexNotReadyError,
  type Item,
  type Items,
  type Key,
  PRIMARY,
  type Range,
  type Update,
} from "../items.ts";
import { MARSHALL_OPTIONS } from "../marshalling.ts";
import { unless } from "./error-name.ts";

const BATCH_GET_SIZE = 100;
const BATCH_WRITE_SIZE = 25;
const BATCH_TRIES = 12;

export function dynamoItems(dynamodb: DynamoDBClient, name: string): Items {
  // A copy, because the client writes into the options that it is given.
  const client = DynamoDBDocumentClient.from(dynamodb, { marshallOptions: { ...MARSHALL_OPTIONS } });
  return {
    async get(key: Key): Promise<Item | undefined> {
      return (await client.send(new GetCommand({ TableName: name, Key: key, ConsistentRead: true }))).Item;
    },

    async getMany(keys: Key[]): Promise<(Item | undefined)[]> {
      const found = new Map<string, Item>();
      await inBatches<Item>(keys, BATCH_GET_SIZE, async (Keys) => {
        const reply = await client.send(
          new BatchGetCommand({ RequestItems: { [name]: { Keys, ConsistentRead: true } } }),
        );
        for (const item of reply.Responses?.[name] ?? []) found.set(`${item.pk} ${item.sk}`, item);
        return reply.UnprocessedKeys?.[name]?.Keys ?? [];
      });
      return keys.map((key) => found.get(`${key.pk} ${key.sk}`));
    },

    async *query(range: Range): AsyncGenerator<Item> {
      const { index, partitionKey, sortKey } = range.ordering ?? PRIMARY;
      const projected = Object.fromEntries((range.attributes ?? []).map((name) => [`#${name}`, name]));
      let start = range.after;
      do {
        const reply = await client
          .send(
            new QueryCommand({
              TableName: name,
              IndexName: index,
              ConsistentRead: index === undefined,
              KeyConditionExpression: `#partition = :partition${range.prefix ? " AND begins_with(#sort, :prefix)" : ""}`,
              ExpressionAttributeNames: {
                "#partition": partitionKey,
                ...(range.prefix && { "#sort": sortKey }),
                ...projected,
              },
              ExpressionAttributeValues: {
                ":partition": range.partition,
                ...(range.prefix && { ":prefix": range.prefix }),
              },
              ProjectionExpression: range.attributes && Object.keys(projected).join(", "),
              ScanIndexForward: !range.descending,
              ExclusiveStartKey: start,
              Limit: range.pageSize,
            }),
          )
          .catch(rethrowQueryError);
        yield* reply.Items ?? [];
        start = reply.LastEvaluatedKey;
      } while (start);
    },

    put: (item: Key & Item, expected?: Expected): Promise<boolean> =>
      conditionally(client.send(new PutCommand({ TableName: name, Item: item, ...conditionOf(expected) }))),

    update: (key: Key, update: Update): Promise<boolean> =>
      conditionally(client.send(new UpdateCommand({ TableName: name, Key: key, ...expressionsOf(update) }))),

    async delete(key: Key): Promise<void> {
      await client.send(new DeleteCommand({ TableName: name, Key: key }));
    },

    deleteMany: (keys: Key[]): Promise<void> =>
      inBatches<Item>(keys, BATCH_WRITE_SIZE, async (batch) => {
        const requests = batch.map((Key) => ({ DeleteRequest: { Key } }));
        const reply = await client.send(new BatchWriteCommand({ RequestItems: { [name]: requests } }));
        return (reply.UnprocessedItems?.[name] ?? []).flatMap((request) => request.DeleteRequest?.Key ?? []);
      }),
  };
}

/** DynamoDB's words for the two phases of a new index. Both come as a plain `ValidationException`. */
const INDEX_NOT_READY = /does not have the specified index|backfilling global secondary index/;

function rethrowQueryError(error: unknown): never {
  const isNotReady = error instanceof Error && INDEX_NOT_READY.test(error.message);
  throw isNotReady ? new IndexNotReadyError(error.message, { cause: error }) : error;
}

function conditionOf(
  expected: Expected | undefined,
): Pick<PutCommandInput, "ConditionExpression" | "ExpressionAttributeNames" | "ExpressionAttributeValues"> {
  if (expected === undefined) return {};
  if (expected === "absent") return { ConditionExpression: "attribute_not_exists(pk)" };
  if ("atMost" in expected) return expressionsOf({ when: expected });
  // An item gets its first version when it is first changed.
  return expected.itemVersion === undefined
    ? { ConditionExpression: "attribute_exists(pk) AND attribute_not_exists(itemVersion)" }
    : {
        ConditionExpression: "itemVersion = :version",
        ExpressionAttributeValues: { ":version": expected.itemVersion },
      };
}

function expressionsOf({ when, set = {}, remove, add }: Update): Omit<UpdateCommandInput, "TableName" | "Key"> {
  const names: Record<string, string> = {};
  const values: Item = {};
  let count = 0;
  const name = (attribute: string): string => {
    names[`#n${++count}`] = attribute;
    return `#n${count}`;
  };
  const value = (given: unknown): string => {
    values[`:v${++count}`] = given;
    return `:v${count}`;
  };

  const { present, absent, atMost = {} } = when;
  const conditions = [
    present && `attribute_exists(${name(present)})`,
    absent && `attribute_not_exists(${name(absent)})`,
    ...Object.entries(atMost).map(
      ([key, limit]) => `(attribute_not_exists(${name(key)}) OR ${name(key)} <= ${value(limit)})`,
    ),
  ];
  const assignments = Object.entries(set).map(([attribute, given]) => `${name(attribute)} = ${value(given)}`);
  const actions = [
    assignments.length > 0 && `SET ${assignments.join(", ")}`,
    remove && `REMOVE ${name(remove)}`,
    add && `ADD ${name(add[0])} ${value(add[1])}`,
  ];
  return {
    UpdateExpression: actions.filter(Boolean).join(" ") || undefined,
    ConditionExpression: conditions.filter(Boolean).join(" AND ") || undefined,
    ExpressionAttributeNames: names,
    ExpressionAttributeValues: Object.keys(values).length > 0 ? values : undefined,
  };
}

async function conditionally(write: Promise<unknown>): Promise<boolean> {
  return (await unless("ConditionalCheckFailedException", write)) !== undefined;
}

/** A batch call succeeds while leaving work undone, so what `send` hands back is sent again. */
async function inBatches<T>(all: T[], size: number, send: (batch: T[]) => Promise<T[]>): Promise<void> {
  for (let offset = 0; offset < all.length; offset += size) {
    let left = await send(all.slice(offset, offset + size));
    for (let tries = 1; left.length > 0; tries++) {
      if (tries === BATCH_TRIES) throw new Error(`DynamoDB left ${left.length} items of a batch unprocessed`);
      await sleep(Math.random() * 2 ** tries);
      left = await send(left);
    }
  }
}
