import { expect, onTestFinished, test } from "vitest";
import { scanFolder } from "../support/sqlite.ts";
import { addBacklogs, addJobs } from "./records.ts";
import { trialWithRuns } from "./runs.ts";

test("work that uses no new feature writes every record as format 1", async () => {
  const { trial } = await trialWithRuns();
  onTestFinished(() => trial.close());
  await addBacklogs(trial);
  await addJobs(trial);
  await trial.deployment().runHousekeeping();

  const items = scanFolder(trial.deployment().folder);
  expect(items.length).toBeGreaterThan(200);
  expect(items.filter(({ format }) => format?.N !== "1").map(({ pk, sk }) => `${pk.S} ${sk.S}`)).toEqual([]);
});
