// What Lambda's runtime does inside a sandbox: loads the handler once, then runs one invocation at a time.
import { randomUUID } from "node:crypto";
import { awslambda, isStreaming, openResponse } from "./response-stream.ts";

const { env } = process;
const [file, name] = String(env._HANDLER).split(".");

process.on("disconnect", () => process.exit());
Object.assign(globalThis, { awslambda });
const handler = (await import(`${env.LAMBDA_TASK_ROOT}/${file}.mjs`))[name];

async function run(event: unknown, context: object): Promise<unknown> {
  if (!isStreaming(handler)) return handler(event, context);
  const response = openResponse();
  try {
    await handler(event, response.stream, context);
    await response.ended();
  } finally {
    response.release();
  }
}

process.on("message", async ({ payload, deadline, arn }) => {
  if (payload === undefined) return;
  const context = {
    awsRequestId: randomUUID(),
    functionName: env.AWS_LAMBDA_FUNCTION_NAME,
    functionVersion: env.AWS_LAMBDA_FUNCTION_VERSION,
    memoryLimitInMB: env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE,
    invokedFunctionArn: arn,
    getRemainingTimeInMillis: () => deadline - Date.now(),
  };
  try {
    process.send?.({ payload: JSON.stringify((await run(JSON.parse(payload), context)) ?? null), failed: false });
  } catch (error) {
    const failure = { errorType: error.name, errorMessage: error.message, trace: error.stack?.split("\n") };
    console.error("Invoke Error", JSON.stringify(failure));
    process.send?.({ payload: JSON.stringify(failure), failed: true });
  }
});
process.send?.("ready");
