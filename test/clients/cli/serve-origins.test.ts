import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findHolder } from "../../../lib/hosts/local/holder.ts";
import { apiOf } from "../../support/api.ts";
import { startCli } from "../../support/cli.ts";
import { newDataset } from "../../support/datasets.ts";

const ORIGINS = ["http://localhost:5173", "tauri://localhost"];

async function serve(origins: string[]) {
  const folder = await mkdtemp(join(tmpdir(), "consort-test-"));
  const flags = origins.flatMap((origin) => ["--allow-origin", origin]);
  const cli = startCli(["serve", "--port", "0", "--data", folder, ...flags], { cwd: folder });
  onTestFinished(async () => {
    cli.child.kill();
    await cli.done;
    await rm(folder, { recursive: true });
  });
  await Promise.race([once(cli.child.stdout, "data"), cli.done]);
  return { done: cli.done, holder: await findHolder(folder) };
}

/** The status, and the origin that may read the reply. */
async function send(method: string, url: string, headers: Record<string, string>, body?: string) {
  const [response] = await once(request(url, { method, headers }).end(body), "response");
  return [response.resume().statusCode, response.headers["access-control-allow-origin"]];
}

test("each --allow-origin lets its pages call the API and upload, and other origins and hosts stay refused", async () => {
  const { holder } = await serve(ORIGINS);
  const [health, [origin]] = [`${holder.url}/health`, ORIGINS];
  for (const origin of ORIGINS) expect(await send("GET", health, { origin })).toEqual([200, origin]);
  expect(await send("GET", health, { origin: "http://localhost:5174" })).toEqual([403, undefined]);
  expect(await send("GET", health, { origin, host: "pages.example" })).toEqual([403, undefined]);

  const csv = "a,b\n1,2\n";
  const { uploads } = await apiOf(() => holder).ok("POST", "/v1/datasets", newDataset("rows", csv, {}));
  const preflight = { origin, "access-control-request-method": "PUT" };
  expect(await send("OPTIONS", uploads.file.url, preflight)).toEqual([204, origin]);
  expect(await send("PUT", uploads.file.url, { ...uploads.file.headers, origin }, csv)).toEqual([200, origin]);
});

test("an origin that no browser would send is wrong usage, and the error gives the right one", async () => {
  const { done } = await serve(["http://localhost:5173/"]);
  expect((await done).stderr).toContain("such as http://localhost:5173.");
});
