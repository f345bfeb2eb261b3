import { randomUUID } from "node:crypto";
import type { Context } from "aws-lambda";
import { type FunctionName, TIMEOUT_SECONDS } from "../../platform/functions.ts";

/** What Lambda would hand the function. */
export function lambdaContext(name: FunctionName): Context {
  const deadline = Date.now() + TIMEOUT_SECONDS[name] * 1000;
  const unsupported = (): never => {
    throw new Error("Handlers return promises");
  };
  return {
    functionName: name,
    functionVersion: "$LATEST",
    invokedFunctionArn: name,
    memoryLimitInMB: "0",
    awsRequestId: randomUUID(),
    logGroupName: "",
    logStreamName: "",
    callbackWaitsForEmptyEventLoop: false,
    getRemainingTimeInMillis: (): number => deadline - Date.now(),
    done: unsupported,
    fail: unsupported,
    succeed: unsupported,
  };
}
