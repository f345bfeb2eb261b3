import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { EventBridgeClient } from "@aws-sdk/client-eventbridge";
import { S3Client } from "@aws-sdk/client-s3";
import { SchedulerClient } from "@aws-sdk/client-scheduler";
import { SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { SFNClient } from "@aws-sdk/client-sfn";
import { SQSClient } from "@aws-sdk/client-sqs";
import { REGION } from "./account.ts";
import { PYTHON } from "./toolchain.ts";

const SERVER = fileURLToPath(new URL("moto-server.py", import.meta.url));

export type Moto = Awaited<ReturnType<typeof startMoto>>;

/** An empty account, whose state machines send their calls to `endpoint`. Its clients are held to no role. */
export async function startMoto(endpoint: string) {
  const child = spawn(PYTHON, [SERVER, endpoint], {
    env: { AWS_EC2_METADATA_DISABLED: "true" },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(child, "close");
  const lines = createInterface(child.stdout);
  const [port] = await Promise.race([
    once(lines, "line"),
    exited.then(([code]) => Promise.reject(new Error(`moto exited with ${code} before it listened`))),
  ]);
  const enteredStates = new Set<string>();
  lines.on("line", (line) => enteredStates.add(line));

  const url = `http://127.0.0.1:${port}`;
  const options = { endpoint: url, region: REGION };
  return {
    url,
    /** Each is a machine's name, a space and a state's name. */
    enteredStates,
    dynamodb: new DynamoDBClient(options),
    s3: new S3Client(options),
    secrets: new SecretsManagerClient(options),
    sfn: new SFNClient(options),
    sqs: new SQSClient(options),
    events: new EventBridgeClient(options),
    scheduler: new SchedulerClient(options),
    async close() {
      child.kill("SIGKILL");
      await exited;
    },
  };
}
