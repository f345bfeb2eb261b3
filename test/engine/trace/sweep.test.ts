import { expect, test } from "vitest";
import { PARTITIONS } from "../../../lib/store/layout.ts";
import { aroundEveryCall } from "../../faults/writes.ts";
import { addCollector, treeOf } from "../../support/collector.ts";
import { startLocalDeployment } from "../../support/deployment.ts";
import { chain } from "../../support/protocols.ts";
import { OUTAGE, sweepsOf } from "../../support/sweeps.ts";
import { useWorld } from "../../support/world.ts";

let listings = 0;
const instrument = aroundEveryCall(({ name, input }, perform) => {
  if (name.startsWith("Query") && input.partition === PARTITIONS.connections) listings++;
  return perform();
});
const { api, fake, deployment } = useWorld(() => startLocalDeployment({ instrument }));
const sweeps = sweepsOf(api);

test("with no collector, a sweep of five runs lists the connections no more often than a sweep of one", async () => {
  async function listingsOf(replicates: number): Promise<number> {
    listings = 0;
    await sweeps.sweep(await sweeps.define(chain(["a"]), { replicates }));
    await expect.poll(() => deployment().backend.isBusy()).toBe(false);
    return listings;
  }
  const one = await listingsOf(1);
  expect(one).toBeGreaterThan(0);
  // A sweep's last event may be published twice.
  expect(await listingsOf(5)).toBeLessThanOrEqual(one + 1);
});

test("a run of an untraced sweep is traced from its start by the sweep that continues it", async () => {
  fake.respond = ({ system }) => (system === "b" ? OUTAGE : "ok");
  const name = await sweeps.define(chain(["a", "b"]), { replicates: 1 });
  await sweeps.sweep(name);
  fake.respond = () => "ok";
  const collector = await addCollector(api);
  await sweeps.sweep(name);

  const [{ runId }] = await sweeps.results(name);
  expect(treeOf(await collector.traceOf(runId)).filter((line) => !line.includes("chat"))).toEqual([
    `invoke_workflow ${name}`,
    "  invoke_agent a",
    "  invoke_agent b",
  ]);
});
