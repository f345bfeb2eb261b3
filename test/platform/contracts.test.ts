import { describe } from "vitest";
import { useWorld } from "../support/world.ts";
import { blobsContract } from "./blobs.ts";
import { secretsContract } from "./secrets.ts";
import { tableContract } from "./table.ts";
import { workflowsContract } from "./workflows.ts";

// The deployment decides the side: the local one under `npm test`, and the AWS one under `npm run test:aws`.
const world = useWorld();
const platform = () => world.deployment().platform;

describe("Blobs", () => blobsContract(() => platform().blobs));
describe("Secrets", () => secretsContract(() => platform().secrets));
describe("Table", () => tableContract(() => platform().table));
describe("Workflows", () => workflowsContract(world));
