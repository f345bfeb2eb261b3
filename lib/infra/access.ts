import type { ITable } from "aws-cdk-lib/aws-dynamodb";
import type { IBucket } from "aws-cdk-lib/aws-s3";
import type { ISecret } from "aws-cdk-lib/aws-secretsmanager";
import type { Construct } from "constructs";
import type { FunctionName } from "../platform/functions.ts";
import type { MachineName } from "../platform/platform.ts";
import { FOLDERS, INDEXES, PARTITIONS } from "../store/layout.ts";
import { callModels } from "./bedrock.ts";
import { deleteObjects, readAndWriteObjects, readObjects, writeObjects } from "./bucket.ts";
import { describeExecutions, startExecutions } from "./machines.ts";
import type { Access } from "./permissions.ts";
import type { Settings } from "./props.ts";
import { readAdminKey, useConnectionSecrets } from "./secrets.ts";
import { queryIndexes, useItems } from "./table.ts";
import { callTools, knowTools } from "./tools.ts";

type Stores = { table: ITable; bucket: IBucket; adminKey: ISecret };

const RUNS = PARTITIONS.run("*");
const RUN_FOLDERS = FOLDERS.run("*");
const PROTOCOL_FOLDERS = `${FOLDERS.protocol("")}*`;
const DATASET_VERSIONS = PARTITIONS.dataset("*");
const DATASET_FOLDERS = `${FOLDERS.dataset("")}*`;
const UPLOAD_FOLDERS = `${FOLDERS.uploads("")}*`;

const RUN_MACHINES: MachineName[] = ["chain", "supervisor"];

/** Everything that each function may do, apart from writing its log. */
export function accessByFunction(
  scope: Construct,
  settings: Settings,
  { table, bucket, adminKey }: Stores,
): Record<FunctionName, Access[]> {
  // These handle what models say, so they delete nothing, write only to runs, and can read no caller's key.
  const workTurns = [
    useItems(table, ["BatchGetItem", "GetItem", "PutItem", "Query", "UpdateItem"], [RUNS]),
    useItems(table, ["GetItem"], [PARTITIONS.connections]),
    readAndWriteObjects(bucket, [RUN_FOLDERS]),
    useConnectionSecrets(scope, settings, ["GetSecretValue"]),
    callModels(scope, settings.bedrockModels),
  ];

  const manageRuns = [
    useItems(table, ["BatchWriteItem", "DeleteItem", "GetItem", "PutItem", "Query"], [RUNS]),
    readAndWriteObjects(bucket, [RUN_FOLDERS]),
    deleteObjects(bucket, [RUN_FOLDERS]),
    startExecutions(scope, settings, RUN_MACHINES),
  ];

  const manageDatasets = [
    deleteObjects(bucket, [DATASET_FOLDERS, UPLOAD_FOLDERS]),
    startExecutions(scope, settings, ["dataset"]),
    describeExecutions(scope, settings, ["dataset"]),
  ];

  return {
    api: [
      useItems(table, ["BatchGetItem", "BatchWriteItem", "DeleteItem", "GetItem", "PutItem", "Query"], "any"),
      queryIndexes(table, [INDEXES.byKind, INDEXES.byOwner]),
      // A signed URL can do only what its signer may.
      readAndWriteObjects(bucket, [RUN_FOLDERS, PROTOCOL_FOLDERS, DATASET_FOLDERS]),
      writeObjects(bucket, [UPLOAD_FOLDERS]),
      deleteObjects(bucket, [RUN_FOLDERS, PROTOCOL_FOLDERS]),
      readAdminKey(adminKey),
      useConnectionSecrets(scope, settings, ["CreateSecret", "DeleteSecret", "GetSecretValue"]),
      startExecutions(scope, settings, RUN_MACHINES),
      describeExecutions(scope, settings, RUN_MACHINES),
      ...manageDatasets,
      knowTools(settings.toolFunctions),
    ],
    turn: [
      ...workTurns,
      callTools(settings.toolFunctions),
      // A peer can be asked only while the draft has its edge.
      useItems(table, ["GetItem"], [PARTITIONS.protocols]),
      readObjects(bucket, [PROTOCOL_FOLDERS]),
    ],
    gate: workTurns,
    // This runs agents' SQL and scripts, so it can reach no model, tool, connection or secret.
    data: [
      useItems(table, ["BatchGetItem", "GetItem", "PutItem", "Query"], [RUNS]),
      useItems(table, ["GetItem", "PutItem"], [DATASET_VERSIONS]),
      readAndWriteObjects(bucket, [RUN_FOLDERS, DATASET_FOLDERS]),
      readObjects(bucket, [UPLOAD_FOLDERS]),
      // An upload once it is read, and what was stored for a version that failed or was deleted meanwhile.
      deleteObjects(bucket, [DATASET_FOLDERS, UPLOAD_FOLDERS]),
    ],
    finish: manageRuns,
    housekeeping: [
      ...manageRuns,
      useItems(table, ["BatchGetItem"], [RUNS]),
      queryIndexes(table, [INDEXES.unsettled, INDEXES.byKind]),
      describeExecutions(scope, settings, RUN_MACHINES),
      ...manageDatasets,
      useItems(table, ["BatchWriteItem", "GetItem", "PutItem", "Query"], [DATASET_VERSIONS]),
      useItems(table, ["DeleteItem", "GetItem"], [PARTITIONS.datasets]),
    ],
  };
}
