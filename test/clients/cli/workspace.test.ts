import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cli, serve } from "../../support/cli.ts";

test("the penguins example runs as its comments say, and its versions can be listed, compared and downloaded", async () => {
  const cwd = await mkdtemp(join(tmpdir(), "consort-test-"));
  const server = await serve(join(cwd, ".consort"));
  onTestFinished(() => server.stop().then(() => rm(cwd, { recursive: true, force: true })));
  const example = (file: string) => resolve("examples/penguins", file);
  const consort = async (...args: string[]) => {
    const { code, stdout, stderr } = await cli(args, { cwd });
    expect(code, stderr).toBe(0);
    return stdout;
  };

  await consort("dataset", "add", "penguins", example("penguins.csv"), "--target", "species", "--test-size", "0.3");
  await consort("connection", "add", "dry", "--type", "scripted", "--rules", example("rules.yaml"));
  const { id, fields } = JSON.parse(await consort("run", example("protocol.yaml"), "--model", "dry/any", "--json"));
  expect(fields.accuracy).toBeGreaterThan(0.9);

  expect(await consort("workspace", "show", id)).toMatch(
    /dataset:penguins +v0_raw.*v1_dc.*v2_fte.*v3_fs[^\n]*selector +head/s,
  );
  expect(await consort("workspace", "show", id, "v2_fte")).toContain("AS beak_ratio");
  expect(await consort("workspace", "compare", id, "v0_raw", "v3_fs")).toMatch(/\+ beak_ratio.*- sex/s);
  expect(await consort("show", id, "cleaner")).toContain("tool accept_stage");
  await consort("workspace", "download", id, "v3_fs", "--slot", "penguins", "--half", "test");
  expect((await readFile(join(cwd, "v3_fs-test.parquet"))).subarray(0, 4).toString()).toBe("PAR1");
  expect(await cli(["workspace", "show", id, "v9_none"], { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("v9_none"),
  });
});
