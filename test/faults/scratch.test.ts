import { mkdir, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { withScratch } from "../../lib/base/scratch.ts";

vi.mock("../../lib/platform/aws/index.ts", () => ({ awsPlatform: () => ({}) }));
vi.mock("../../functions/data.ts", () => ({ dataHandler: () => () => readdir(tmpdir()) }));

test("the data function starts its work without what a dead invocation left on its disk", async () => {
  const disk = await mkdtemp(join(tmpdir(), "consort-test-"));
  vi.stubEnv("TMPDIR", disk);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    return rm(disk, { recursive: true, force: true });
  });
  await mkdir(join(disk, "other"));
  await new Promise((written) =>
    withScratch(tmpdir(), async (dir) => {
      written(await writeFile(join(dir, "upload.csv"), "a,b"));
      await new Promise(() => {});
    }),
  );
  expect(await readdir(disk)).toHaveLength(2);

  const { handler } = await import("../../functions/lambda/data.ts");
  expect(await handler({}, {})).toEqual(["other"]);
});
