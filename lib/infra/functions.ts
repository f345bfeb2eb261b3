import { Duration, Size, Validations } from "aws-cdk-lib";
import { Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import { Architecture, Function as LambdaFunction, Runtime } from "aws-cdk-lib/aws-lambda";
import { LogGroup } from "aws-cdk-lib/aws-logs";
import { Construct } from "constructs";
import { type FunctionName, TIMEOUT_SECONDS } from "../platform/functions.ts";
import { bundleOf } from "./bundles.ts";
import { type Access, allow } from "./permissions.ts";
import type { Settings } from "./props.ts";

export type Functions = Record<FunctionName, LambdaFunction>;

/** CPU comes with memory. A caller waits on the API; most others wait on a model or a store, and pay for it. */
const MEMORY_MB: Record<FunctionName, number> = {
  api: 1024,
  turn: 512,
  gate: 512,
  // The most that a new account may have.
  data: 3008,
  finish: 512,
  housekeeping: 512,
};

/** A 500 MB upload, its decoded copy, the Parquet files and what DuckDB spills. It adds under 1% to the price. */
const DATA_DISK = Size.gibibytes(10);

/** None reserves concurrency: a new account has too little to spare, and the deploy would fail. */
function createFunction(parent: Construct, name: FunctionName, settings: Settings, access: Access[]): LambdaFunction {
  const scope = new Construct(parent, name);
  const logGroup = new LogGroup(scope, "Logs", {
    retention: settings.logRetention,
    removalPolicy: settings.removalPolicy,
  });

  // The default role could write to every log group in the account.
  const role = new Role(scope, "Role", { assumedBy: new ServicePrincipal("lambda.amazonaws.com") });
  allow(role, { actions: ["logs:CreateLogStream", "logs:PutLogEvents"], resources: [logGroup.logGroupArn] });
  for (const permission of access.flatMap(({ permissions }) => permissions)) allow(role, permission);

  const variables = access.flatMap(({ environment = {} }) => Object.entries(environment));
  const lambda = new LambdaFunction(scope, "Function", {
    description: `Consort's ${name} function`,
    code: bundleOf(name),
    handler: "index.handler",
    runtime: Runtime.NODEJS_24_X,
    architecture: Architecture.ARM_64,
    memorySize: MEMORY_MB[name],
    ephemeralStorageSize: name === "data" ? DATA_DISK : undefined,
    timeout: Duration.seconds(TIMEOUT_SECONDS[name]),
    environment: { POWERTOOLS_SERVICE_NAME: settings.name, ...Object.fromEntries(variables) },
    logGroup,
    role,
  });
  Validations.of(lambda).acknowledge({
    id: "AwsSolutions-L1",
    reason:
      "The bundle is built for Node 24, a long-term support release, and moves on only with a release of Consort.",
  });
  return lambda;
}

export function createFunctions(
  parent: Construct,
  settings: Settings,
  access: Record<FunctionName, Access[]>,
): Functions {
  const scope = new Construct(parent, "Functions");
  const create = (name: FunctionName): LambdaFunction => createFunction(scope, name, settings, access[name]);
  return {
    api: create("api"),
    turn: create("turn"),
    gate: create("gate"),
    data: create("data"),
    finish: create("finish"),
    housekeeping: create("housekeeping"),
  };
}
