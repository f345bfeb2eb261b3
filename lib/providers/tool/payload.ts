import { z } from "zod";
import { parseJsonObject } from "../model/json-object.ts";

// What a model reads of the JSON that a Lambda function gives.

const functionErrorSchema = z.object({ errorType: z.string().optional(), errorMessage: z.string() });

/** Anything but a string is passed on as it was written, so that a long integer keeps its digits. */
export function resultText(payload: string): string {
  try {
    const value: unknown = JSON.parse(payload);
    return typeof value === "string" ? value : payload;
  } catch {
    return payload;
  }
}

/** Leaves out the stack trace, which is for the function's own log. */
export function errorText(payload: string): string {
  const error = functionErrorSchema.safeParse(parseJsonObject(payload)).data;
  if (!error) return resultText(payload);
  return error.errorType ? `${error.errorType}: ${error.errorMessage}` : error.errorMessage;
}
