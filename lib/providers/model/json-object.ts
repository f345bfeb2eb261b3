import { z } from "zod";

const objectSchema = z.record(z.string(), z.unknown());

/** The object that the text holds, or undefined if it holds anything else, broken JSON included. */
export function parseJsonObject(text: string): Record<string, unknown> | undefined {
  try {
    return objectSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
