import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { reconcileDatasets } from "../../lib/data/dataset/housekeeping.ts";
import type { BackendOptions } from "../../lib/hosts/local/backend.ts";
import { listUnsweptVersions } from "../../lib/store/datasets.ts";
import { addDataset, newDataset, upload, waitForVersion } from "../support/datasets.ts";
import { openTrial } from "./trial.ts";
import { aroundEveryCall, crashAt, noteWrites } from "./writes.ts";

const CSV = "x,y\n1,a\n2,b\n3,a\n4,b\n5,a\n6,b\n7,a\n8,b\n";
// Large enough that the request and the contents are objects of their own.
const OPTIONS = { target: "y", split: { testSize: 0.25 }, dictionary: { x: "long ".repeat(1000) } };
const VERSION = "/v1/datasets/trial/versions/1";
const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;

afterEach(() => void vi.useRealTimers());

async function open(options?: Partial<BackendOptions>) {
  const trial = await openTrial({ protocol: {}, respond: () => "", width: 0 });
  await trial.boot(options);
  const { api } = trial;
  const begin = () =>
    api.ok("POST", "/v1/datasets", newDataset("trial", CSV, OPTIONS), { headers: { "idempotency-key": "trial" } });

  return {
    ...trial,
    begin,
    /** All that a client does to add a version. Like a careful client's, it can be repeated after a failure. */
    async submit() {
      const { uploads } = await begin();
      if (uploads.file) await upload(uploads.file, CSV);
      return api.ok("POST", `${VERSION}/complete`);
    },
    async outcome() {
      const { createdAt: _, ...version } = await waitForVersion(api, "trial", 1);
      return version;
    },
    idle: () => expect.poll(() => trial.deployment().backend.isBusy(), { interval: 5 }).toBe(false),
    keys: async (folder: string) => [...(await trial.deployment().objects(folder)).keys()],
    runHousekeeping(msFromNow = 0) {
      if (msFromNow > 0) vi.setSystemTime(Date.now() + msFromNow);
      return reconcileDatasets(trial.deployment().backend.platform, () => true).finally(() => vi.useRealTimers());
    },
  };
}

async function trialOf(options?: Partial<BackendOptions>) {
  const trial = await open(options);
  onTestFinished(trial.close);
  return trial;
}

/** Holds the reader just before it stores the table. */
function heldReader() {
  const state = { isHeld: false, release: () => {} };
  const released = new Promise<void>((resolve) => {
    state.release = resolve;
  });
  const instrument = aroundEveryCall(async ({ name }, perform) => {
    if (name.startsWith("blobs.putFile") && !state.isHeld) {
      state.isHeld = true;
      await released;
    }
    return perform();
  });
  return { state, instrument, held: () => expect.poll(() => state.isHeld, { interval: 5 }).toBe(true) };
}

/** The crash points are whatever an undisturbed registration is seen to write. */
async function survey() {
  const points: string[] = [];
  const instrument = aroundEveryCall(noteWrites(points));
  const trial = await open({ instrument });
  await trial.submit();
  const expected = await trial.outcome();
  await trial.close();
  return { expected, points };
}

const { expected, points } = await survey();

describe("registering a dataset", () => {
  test("has crash points in the table, the blobs and the workflows", () => {
    const kinds = points.map((point) => point.split(" ")[0]);
    expect(expected.status).toBe("ready");
    expect(kinds).toEqual(
      expect.arrayContaining(["PutItem", "blobs.putFile", "blobs.deleteFolder", "workflows.start"]),
    );
  });

  test.each(points.flatMap((point) => ["before", "after"].map((moment) => [moment, point])))(
    "a crash %s %s ends in the one version that an undisturbed registration gives",
    async (moment, point) => {
      const { state, instrument } = crashAt(point, moment);
      const trial = await trialOf({ instrument });
      const accepted = await trial.submit().catch(() => undefined);
      await expect.poll(() => state.dead, { interval: 5 }).toBe(true);

      await trial.boot();
      await trial.runHousekeeping();
      // A client whose version was accepted does nothing more: housekeeping alone must finish it.
      if (!accepted) await trial.submit();

      expect(await trial.outcome()).toEqual(expected);
      expect(await trial.api.list("/v1/datasets/trial/versions")).toHaveLength(1);
      await trial.idle();
      await trial.runHousekeeping(DAY_MS);
      expect(await trial.keys("uploads")).toEqual([]);
      expect((await fetch((await trial.api.get(`${VERSION}/train`)).url)).status).toBe(200);
      expect((await listUnsweptVersions(trial.deployment().platform).next()).value).toBeUndefined();
    },
  );
});

test("a file that kills its reader every time fails after three tries", async () => {
  const trial = await trialOf();
  for (let tries = 0; tries < 3; tries++) {
    const { state, instrument } = crashAt("blobs.getFile uploads/747269616c/*/file (1)", "after");
    await trial.boot({ instrument });
    // The reader may die before the request is answered.
    await trial.submit().catch(() => undefined);
    await expect.poll(() => state.dead, { interval: 5 }).toBe(true);
  }
  await trial.boot();
  await trial.runHousekeeping();
  expect(await trial.outcome()).toMatchObject({ status: "failed", error: expect.stringContaining("3 times") });
});

test("a version whose executions keep ending without an outcome fails after five", async () => {
  let executions = 0;
  const trial = await trialOf({ intercept: () => async () => ++executions });
  await trial.submit();
  for (let passes = 0; passes < 6; passes++) {
    await trial.idle();
    await trial.runHousekeeping();
  }
  expect([executions, (await trial.outcome()).status]).toEqual([5, "failed"]);
});

test("a task that runs twice at once gives one whole version", async () => {
  const trial = await trialOf({
    intercept: (invoke) => async (task, payload) => (await Promise.all([1, 2].map(() => invoke(task, payload))))[0],
  });
  await trial.submit();
  await trial.idle();
  expect(await trial.outcome()).toEqual(expected);
  expect((await fetch((await trial.api.get(`${VERSION}/test`)).url)).status).toBe(200);
});

test("the backend is busy while a dataset is being read", async () => {
  const { state, instrument, held } = heldReader();
  const trial = await trialOf({ instrument });
  await trial.submit();
  await held();
  const wasBusy = await trial.deployment().backend.isBusy();
  state.release();
  await trial.idle();
  expect(wasBusy).toBe(true);
});

test("a reader whose dataset is deleted leaves nothing, and spares a new dataset of that name", async () => {
  const { state, instrument, held } = heldReader();
  const trial = await trialOf({ instrument });
  await trial.submit();
  await held();
  await trial.api.ok("DELETE", "/v1/datasets/trial");
  const successor = await addDataset(trial.api, "trial", "z\n1\n");
  const keys = await trial.keys("datasets");

  state.release();
  await expect.poll(() => trial.deployment().payloadBytes).toHaveLength(4);
  expect([await trial.api.get("/v1/datasets/trial"), await trial.keys("datasets")]).toEqual([successor, keys]);
});

test("an upload that is never completed is kept for a day, then dropped", async () => {
  const trial = await trialOf();
  await upload((await trial.begin()).uploads.file, CSV);
  await trial.runHousekeeping(DAY_MS - 60 * MINUTE_MS);
  expect(await trial.keys("uploads")).toHaveLength(1);

  await trial.runHousekeeping(DAY_MS);
  expect([(await trial.outcome()).status, await trial.keys("uploads")]).toEqual(["failed", []]);
});

test("a deletion that is cut short hides the dataset at once, and housekeeping finishes it", async () => {
  const { instrument } = crashAt("blobs.deleteFolder datasets/747269616c (1)", "before");
  const trial = await trialOf({ instrument });
  const { api } = trial;
  await trial.submit();
  await trial.idle();
  expect((await api.send("DELETE", "/v1/datasets/trial")).status).toBe(500);

  await trial.boot();
  expect([(await api.send("GET", "/v1/datasets/trial")).status, await api.list("/v1/datasets")]).toEqual([404, []]);
  await expect(trial.begin()).rejects.toThrow("being deleted");
  await trial.runHousekeeping(MINUTE_MS);
  expect(await trial.keys("datasets")).toEqual([]);
  expect(await trial.begin()).toMatchObject({ version: 1 });
});
