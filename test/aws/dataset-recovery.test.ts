import { expect, test } from "vitest";
import {
  changeVersionRecord,
  getDatasetRecord,
  getVersionRecord,
  markDatasetDeleted,
} from "../../lib/store/datasets.ts";
import { FOLDERS, KEYS } from "../../lib/store/layout.ts";
import { newDataset, upload, waitForVersion } from "../support/datasets.ts";
import { useWorld } from "../support/world.ts";
import { startAwsDeployment } from "./lane/deployment.ts";

// Housekeeping's work on datasets, which only a crash or a client that gave up calls for, under its real role.

const { api, deployment } = useWorld(startAwsDeployment);

const CSV = "x,y\n1,a\n2,b\n";
const LONG_AGO = "2020-01-01T00:00:00.000Z";

const keysIn = async (folder: string) => [...(await deployment().objects(folder)).keys()];

/** Uploads a first version, then leaves its record as a crash or the passing of time would have. */
async function leaveVersion(name: string, fields: object = {}) {
  const { platform } = deployment();
  const { uploads } = await api.ok("POST", "/v1/datasets", newDataset(name, CSV));
  await upload(uploads.file, CSV);
  await changeVersionRecord(platform, await getVersionRecord(platform, name, 1), (now) => ({ ...now, ...fields }));
}

test("housekeeping reads a version that was completed but never started", async () => {
  await leaveVersion("unstarted", { status: "reading" });
  await deployment().runHousekeeping();
  expect((await waitForVersion(api, "unstarted", 1)).status).toBe("ready");
});

test("housekeeping fails a version that was never completed, and drops its upload", async () => {
  await leaveVersion("abandoned", { createdAt: LONG_AGO });
  await deployment().runHousekeeping();
  expect((await api.get("/v1/datasets/abandoned/versions/1")).status).toBe("failed");
  expect(await keysIn(FOLDERS.uploads("abandoned"))).toEqual([]);
});

test("housekeeping finishes a dataset's deletion that was cut short", async () => {
  const { platform } = deployment();
  await leaveVersion("doomed");
  await platform.blobs.put(`${FOLDERS.dataset("doomed")}/table.parquet`, Buffer.from(CSV));
  await markDatasetDeleted(platform, "doomed");
  await platform.table.change(KEYS.dataset("doomed"), (item) => ({ ...item, deletedAt: LONG_AGO }));

  await deployment().runHousekeeping();
  expect(await getDatasetRecord(platform, "doomed")).toBeUndefined();
  expect(await getVersionRecord(platform, "doomed", 1)).toBeUndefined();
  expect([await keysIn(FOLDERS.dataset("doomed")), await keysIn(FOLDERS.uploads("doomed"))]).toEqual([[], []]);
});
