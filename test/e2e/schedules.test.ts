import { expect, test } from "vitest";
import { chain } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";

const { api } = useWorld();

// Leap days only, so that no tick comes while the tests run.
const RARELY = "30 9 29 feb *";
const ASKING = { ...chain(["a"]), inputs: { question: { type: "string" } } };

test("a schedule can be put, replaced, listed and deleted", async () => {
  const protocol = await api.publish(ASKING);
  const target = { protocol, input: { question: "Why? ".repeat(1000) }, tags: { by: "clock" } };
  const first = await api.ok("PUT", "/v1/schedules/leap", { cron: RARELY, target });
  expect(first).toMatchObject({ name: "leap", timezone: "UTC", target, ticks: [] });
  expect(first.nextAt).toMatch(/-02-29T09:30:00.000Z$/);

  await api.ok("PUT", `/v1/experiments/${protocol}`, { protocol: await api.publish(chain(["a"])) });
  const sweeping = { experiment: protocol, addReplicates: 2 };
  const second = await api.ok("PUT", "/v1/schedules/leap", { cron: RARELY, timezone: "Asia/Tokyo", target: sweeping });
  expect(second.target).toMatchObject(sweeping);
  expect(second.nextAt).toMatch(/-02-29T00:30:00.000Z$/);
  expect(await api.list("/v1/schedules")).toEqual([second]);

  await api.ok("DELETE", "/v1/schedules/leap");
  expect((await api.send("GET", "/v1/schedules/leap")).status).toBe(404);
  expect((await api.send("DELETE", "/v1/schedules/leap")).status).toBe(404);
});

test("a schedule that could never start anything is refused when it is put", async () => {
  const protocol = await api.publish(ASKING);
  const faults = async (changes: object) => {
    const body = { cron: RARELY, target: { protocol, input: { question: "Why?" } }, ...changes };
    const reply = await api.send("PUT", "/v1/schedules/bad", body);
    expect(reply.status).toBe(422);
    return reply.body.errors.map(({ path }) => path);
  };
  expect(await faults({ cron: "0 9 1 * mon", timezone: "Paris" })).toEqual(["cron", "timezone"]);
  expect(await faults({ target: {} })).toEqual(["target"]);
  expect(await faults({ target: { protocol } })).toEqual(["target.input.question"]);
  expect(await faults({ target: { protocol, maxRuns: 1 } })).toEqual(["target.maxRuns"]);
  expect(await faults({ target: { protocol: "nothing" } })).toEqual(["target.protocol"]);
  expect(await faults({ target: { experiment: "nothing" } })).toEqual(["target.experiment"]);
  expect(await api.list("/v1/schedules")).toEqual([]);
});
