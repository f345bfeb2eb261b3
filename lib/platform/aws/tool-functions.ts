import { setTimeout as sleep } from "node:timers/promises";
import type { LambdaClient } from "@aws-sdk/client-lambda";
import { z } from "zod";
import type { Invocation, ToolFunctions } from "../platform.ts";

/** Five jittered waits, of at most 0.25, 0.5, 1, 2 and 4 s. */
const THROTTLE_RETRIES = 5;
const FIRST_BACKOFF_MS = 250;

/** Lambda answers 4xx before it runs anything. */
const declinedSchema = z.object({
  name: z.string(),
  message: z.string(),
  $metadata: z.object({ httpStatusCode: z.number().min(400).max(499) }),
});

export function lambdaToolFunctions(allowed: readonly string[]): ToolFunctions {
  const clients = new Map<string | undefined, LambdaClient>();

  return {
    allowed,
    async invoke(arn: string, payload: object, signal: AbortSignal): Promise<Invocation> {
      const { InvokeCommand, LambdaClient } = await import("@aws-sdk/client-lambda");
      // A function can be invoked only through its own region.
      const region = arn.split(":")[3];
      // The SDK would also retry a 5xx or a lost reply, when the function may have run.
      const client = clients.get(region) ?? new LambdaClient({ region, maxAttempts: 1 });
      clients.set(region, client);
      const input = { FunctionName: arn, Payload: JSON.stringify(payload) };

      for (let retries = 0; ; retries++) {
        try {
          const reply = await client.send(new InvokeCommand(input), { abortSignal: signal });
          return { failed: reply.FunctionError !== undefined, payload: new TextDecoder().decode(reply.Payload) };
        } catch (error) {
          const declined = declinedSchema.safeParse(error).data;
          if (!declined) throw error;
          const throttled = declined.$metadata.httpStatusCode === 429;
          if (!throttled || retries === THROTTLE_RETRIES) {
            return {
              failed: true,
              ...(throttled && { throttled }),
              payload: JSON.stringify({ errorType: declined.name, errorMessage: declined.message }),
            };
          }
          await sleep(Math.random() * FIRST_BACKOFF_MS * 2 ** retries, undefined, { signal });
        }
      }
    },
  };
}
