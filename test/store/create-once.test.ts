// A retry may arrive after an upgrade, so the id and the request hash of an idempotency key must stay as released.
import { expect, test } from "vitest";
import { sha256 } from "../../lib/store/hash.ts";
import { getRunRecord } from "../../lib/store/runs.ts";
import { getSweepRecord } from "../../lib/store/sweeps.ts";
import { chain } from "../support/protocols.ts";
import { sweepsOf, TONE } from "../support/sweeps.ts";
import { useWorld } from "../support/world.ts";

const { api, deployment } = useWorld();
const { define, wait } = sweepsOf(api);

const KEYED = { headers: { "idempotency-key": "once" } };

test("a run keeps its released id and request hash", async () => {
  const protocol = await api.publish(chain(["a"]));
  const { id } = await api.ok("POST", "/v1/runs", { tags: { b: "2", a: "1" }, protocol }, KEYED);
  await api.wait(id);

  expect(await getRunRecord(deployment().platform, id)).toMatchObject({
    id: `run_${sha256("admin once").slice(0, 24)}`,
    requestHash: sha256(`{"input":{},"protocol":"${protocol}","tags":{"a":"1","b":"2"}}`),
  });
});

test("a sweep keeps its released id and request hash, and its key refuses another body", async () => {
  const name = await define(chain(["a"]), { factors: TONE, replicates: 1 });
  const path = `/v1/experiments/${name}/sweeps`;
  const { id } = await api.ok("POST", path, { maxRuns: 1 }, KEYED);
  await wait(id);

  expect(await getSweepRecord(deployment().platform, id)).toMatchObject({
    id: `swp_${sha256(`admin ${name} once`).slice(0, 24)}`,
    requestHash: sha256("[4,null,1,null]"),
  });
  expect((await api.send("POST", path, { maxRuns: 2 }, KEYED)).status).toBe(409);
});
