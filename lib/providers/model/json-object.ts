import { z } from "zod";

const objectSchema = z.record(z.string(), z.unknown());

/** Undefined for broken JSON, or any value but an object. */
export function parseJsonObject(text: string): Record<string, unknown> | undefined {
  try {
    return objectSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
