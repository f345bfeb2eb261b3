import type { AttributeValue } from "@aws-sdk/client-dynamodb";
import { type Ordering, PRIMARY } from "../items.ts";

// SQLite would take anything. What DynamoDB refuses is refused here too, so that it shows before a deployment.

/** An item as DynamoDB's API writes it, with each value under the name of its type. */
export type Attributes = Record<string, AttributeValue>;

const MAX_ITEM_BYTES = 400 * 1024;
const MAX_KEY_BYTES = { partitionKey: 2048, sortKey: 1024 };
const MAX_DEPTH = 32;
const SMALLEST_NUMBER = 1e-130;

export function checkLimits(item: Attributes, indexes: Ordering[]): void {
  for (const ordering of [PRIMARY, ...indexes]) {
    for (const part of ["partitionKey", "sortKey"] as const) {
      const attribute = item[ordering[part]];
      if (attribute === undefined && ordering !== PRIMARY) continue;
      if (!attribute?.S || Buffer.byteLength(attribute.S) > MAX_KEY_BYTES[part]) {
        throw new Error(`The key ${ordering[part]} must be text of 1 to ${MAX_KEY_BYTES[part]} bytes`);
      }
    }
  }
  if (mapBytes(item, 0) > MAX_ITEM_BYTES) throw new Error("Item size has exceeded the maximum of 400 KB");
}

/** By DynamoDB's own reckoning. */
function mapBytes(map: Attributes, depth: number): number {
  return Object.entries(map).reduce(
    (sum, [name, value]) => sum + Buffer.byteLength(name) + valueBytes(value, depth),
    0,
  );
}

function valueBytes(value: AttributeValue, depth: number): number {
  if (depth > MAX_DEPTH) throw new Error(`An item may nest ${MAX_DEPTH} levels at most`);
  if (value.S !== undefined) return Buffer.byteLength(value.S);
  if (value.M) return 3 + Object.keys(value.M).length + mapBytes(value.M, depth + 1);
  if (value.L) return value.L.reduce((sum, inner) => sum + 1 + valueBytes(inner, depth + 1), 3);
  if (value.BOOL !== undefined || value.NULL) return 1;
  if (value.N === undefined) throw new Error("An item may hold only JSON's types");

  const size = Math.abs(Number(value.N));
  if (size > 0 && size < SMALLEST_NUMBER) throw new Error(`The number ${value.N} is too near to zero to be stored`);
  return 1 + Math.ceil(value.N.length / 2);
}
