import { readFile } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import { unmarshall } from "@aws-sdk/util-dynamodb";
import { beforeAll, expect, test, vi } from "vitest";
import { startLocalDeployment } from "../support/deployment.ts";
import { chain } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";
import { abridged } from "./abridged.ts";

const frozen = JSON.parse(await readFile("test/fixtures/format-1.json", "utf8"));

const { api, callers, deployment } = useWorld(startLocalDeployment);
const store = (item) => deployment().platform.table.overwrite(unmarshall(item));

beforeAll(async () => {
  // The frozen `fake` points at a server that is long gone, so it takes another name.
  for (const Item of frozen.items) {
    if (Item.pk.S === "connections" && Item.sk.S === "fake") Item.sk = Item.name = { S: "frozen" };
    await store(Item);
  }
  for (const [key, packed] of Object.entries(frozen.objects)) {
    await deployment().platform.blobs.put(key, gunzipSync(Buffer.from(packed, "base64")));
  }
});

test("what format 1 stored opens whole, under a key of that time", async () => {
  for (const [path, answer] of Object.entries(frozen.answers)) {
    expect(abridged(await api.ok("GET", path, undefined, { key: frozen.key })), path).toMatchObject(answer);
  }
  expect(await api.get("/v1/schedules/nightly")).toMatchObject({ cron: "0 3 * * *" });
  expect(await api.get("/v1/connections/frozen")).toMatchObject({ type: "openai-compatible", hasApiKey: true });
});

test("a run that was paused in format 1 resumes, and keeps its finished call", async () => {
  expect((await api.resume(frozen.pausedRun)).status).toBe("completed");
  expect(callers()).toEqual(["b"]);
});

test("a record of a later format is refused, not half read", async () => {
  const Item = frozen.items.find((item) => item.sk.S === "run");
  await store({ ...Item, format: { N: "3" } });
  const { status, body } = await api.send("GET", `/v1/runs/${Item.id.S}`);
  expect([status, body.detail]).toEqual([500, expect.stringContaining("Upgrade")]);
  expect(deployment().logs.join()).toContain("written by a newer Consort");
});

test("a schedule of a later format keeps its timer when it is put again", async () => {
  const { table, schedules } = deployment().platform;
  const schedule = { cron: "0 4 * * *", target: { protocol: await api.publish(chain(["a"])) } };
  await table.change({ pk: "schedules", sk: "nightly" }, (item) => ({ ...item, format: 3 }));
  const setTimer = vi.spyOn(schedules, "put");

  expect((await api.send("PUT", "/v1/schedules/nightly", schedule)).text).toContain("Upgrade");
  expect(setTimer).not.toHaveBeenCalled();
});
