// Writes a fixture of the current stored format: every item and object that one of each kind of run leaves behind,
// with what the API answers about them.
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import "../support/offline.ts";
import { scanFolder } from "../support/sqlite.ts";
import { answersAt, trialWithRuns } from "./runs.ts";

const { trial, key, pausedRun, paths } = await trialWithRuns();
const answers = await answersAt(trial.api, paths);

const root = join(trial.deployment().folder, "blobs");
const objects = {};
for (const entry of await readdir(root, { recursive: true, withFileTypes: true })) {
  const file = join(entry.parentPath, entry.name);
  if (entry.isFile()) objects[relative(root, file)] = gzipSync(await readFile(file)).toString("base64");
}
const items = scanFolder(trial.deployment().folder);
await trial.close();
await writeFile(process.argv[2], `${JSON.stringify({ key, pausedRun, items, objects, answers }, null, 1)}\n`, {
  flag: "wx",
});
