import type { CreateTableCommandInput, KeySchemaElement } from "@aws-sdk/client-dynamodb";
import { INDEXES } from "../../lib/store/layout.ts";

function keySchema(partitionKey: string, sortKey: string): KeySchemaElement[] {
  return [
    { AttributeName: partitionKey, KeyType: "HASH" },
    { AttributeName: sortKey, KeyType: "RANGE" },
  ];
}

const indexes = Object.values(INDEXES);
const keyAttributes = new Set(["pk", "sk", ...indexes.flatMap((index) => [index.partitionKey, index.sortKey])]);

export const TABLE_NAME = "consort";

export const TABLE_DEFINITION: CreateTableCommandInput = {
  TableName: TABLE_NAME,
  BillingMode: "PAY_PER_REQUEST",
  KeySchema: keySchema("pk", "sk"),
  AttributeDefinitions: [...keyAttributes].map((AttributeName) => ({ AttributeName, AttributeType: "S" })),
  GlobalSecondaryIndexes: indexes.map(({ index, partitionKey, sortKey }) => ({
    IndexName: index,
    KeySchema: keySchema(partitionKey, sortKey),
    Projection: { ProjectionType: "KEYS_ONLY" },
  })),
};
