import { once } from "node:events";
import { defaultProvider } from "@aws-sdk/credential-provider-node";
import { sdkHandler } from "../../../base/http/sdk-handler.ts";
import { explain } from "../failure.ts";
import { CallFailed } from "../outcome.ts";

type AwsCredentials = { accessKeyId: string; secretAccessKey: string; sessionToken?: string };

const ignore = (): void => undefined;

/** Without a logger the chain writes its warnings to the console. */
const logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };

/** Asks the default chain afresh each time, so that a run resumed after `aws sso login` sees the new credentials. */
export async function findAwsCredentials(signal: AbortSignal): Promise<AwsCredentials> {
  signal.throwIfAborted();
  // The chain takes no signal, and some of its sources are slow.
  const aborted = once(signal, "abort").then(() => Promise.reject(signal.reason));
  try {
    return await Promise.race([
      defaultProvider({ ignoreCache: true, logger, clientConfig: { requestHandler: sdkHandler(signal) } })(),
      aborted,
    ]);
  } catch (error) {
    const message = `Found no usable AWS credentials for Bedrock. Sign in to AWS, or give the connection an apiKey. (${explain(error)})`;
    throw new CallFailed({ type: "blocked", code: "bad_credentials", message });
  }
}
