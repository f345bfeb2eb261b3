import { z } from "zod";
import { baseUrl, secretsShape } from "../model/connection.ts";

export const otlpConnectionSchema = z.strictObject({
  type: z.literal("otlp"),
  baseUrl: baseUrl.describe("An OTLP/HTTP endpoint, such as http://127.0.0.1:4318. Traces go to its `/v1/traces`"),
  headers: secretsShape.headers,
  includeContent: z
    .boolean()
    .optional()
    .describe("Also send prompts, replies, tools' arguments and results, and errors"),
});
export type OtlpConnection = z.infer<typeof otlpConnectionSchema>;

/** Vendors give their address both with this path and without it. */
export function tracesUrl({ baseUrl }: OtlpConnection): URL {
  return new URL(`${baseUrl.replace(/(\/v1\/traces)?\/*$/, "")}/v1/traces`);
}
