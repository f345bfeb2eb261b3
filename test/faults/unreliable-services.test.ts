import { unmarshall } from "@aws-sdk/util-dynamodb";
import { describe, expect, test } from "vitest";
import { tableOf } from "../../lib/platform/table.ts";
import { dynaliteForTest } from "../support/dynalite.ts";
import { scanFolder } from "../support/sqlite.ts";
import { SCENARIOS, WITH_GRAPH } from "./scenarios.ts";
import { trialOf, undisturbed } from "./trial.ts";
import { aroundEveryCall } from "./writes.ts";

/** Each fault counts how often it struck, so that a test can't pass by missing. */
const FAULTS = {
  "every write lands, loses its reply and is sent again": (strike, dynamodb) =>
    aroundEveryCall(async ({ isWrite }, perform) => {
      if (isWrite) await perform().then(strike, () => {});
      return perform();
    }, dynamodb),

  "DynamoDB throttles now and then": (strike, dynamodb) => (platform) => {
    let calls = 0;
    const throttle = (next) => async (args) => {
      if (++calls % 17 > 0) return next(args);
      strike();
      throw Object.assign(new Error("Rate exceeded"), { name: "ProvisionedThroughputExceededException" });
    };
    dynamodb.client.middlewareStack.add(throttle, { step: "deserialize" });
    return { ...platform, table: tableOf(dynamodb.items) };
  },

  "queries give one item a page, with an empty page between": (strike, dynamodb) => {
    const emptied = new Set();
    return aroundEveryCall(async ({ name, input }, perform) => {
      if (!name.startsWith("Query")) return perform();
      const place = JSON.stringify(input.ExclusiveStartKey);
      if (place && !emptied.delete(place)) {
        emptied.add(place);
        strike();
        return { output: { Items: [], LastEvaluatedKey: input.ExclusiveStartKey } };
      }
      input.Limit = 1;
      return perform();
    }, dynamodb);
  },

  "batch reads leave all keys but one unprocessed": (strike, dynamodb) =>
    aroundEveryCall(async ({ name, input }, perform) => {
      if (!name.startsWith("BatchGetItem")) return perform();
      const rest = input.RequestItems.consort.Keys.slice(1);
      input.RequestItems.consort.Keys = input.RequestItems.consort.Keys.slice(0, 1);
      const result = await perform();
      if (rest.length > 0) strike();
      result.output.UnprocessedKeys = { consort: { Keys: rest } };
      return result;
    }, dynamodb),

  "every read that may be stale comes back empty": (strike, dynamodb) =>
    aroundEveryCall(async ({ name, input }, perform) => {
      const request = input.RequestItems?.consort ?? input;
      if (!/^(GetItem|BatchGetItem|Query)/.test(name) || request.ConsistentRead) return perform();
      strike();
      return { output: {} };
    }, dynamodb),
};

for (const [title, scenario] of Object.entries(WITH_GRAPH)) {
  const expected = await undisturbed(scenario);

  describe(title, () => {
    test.each(Object.keys(FAULTS))("ends as an undisturbed run, with no call repeated, when %s", async (fault) => {
      let strikes = 0;
      const dynamodb = await dynaliteForTest();
      const trial = await trialOf(scenario);
      // Such as the scenario's dataset.
      for (const item of scanFolder(trial.deployment().folder)) await dynamodb.items.put(unmarshall(item));
      await trial.boot({ instrument: FAULTS[fault](() => strikes++, dynamodb), housekeeping: true });

      expect(await trial.outcome(await trial.submit())).toEqual(expected);
      expect(trial.fake.calls).toHaveLength(expected.usage.modelCalls);
      expect(strikes).toBeGreaterThan(0);
    });

    test("ends as an undisturbed run when every task is delivered twice at once", async () => {
      const intercept = (invoke) => (task, payload) => Promise.race([invoke(task, payload), invoke(task, payload)]);
      const trial = await trialOf(scenario, { intercept });

      expect(await trial.outcome(await trial.submit())).toEqual(expected);
      expect(trial.fake.calls.length).toBeGreaterThan(expected.usage.modelCalls);
    });
  });
}

test("an index that still names a run that has ended, or is gone, neither shows it wrongly nor revives it", async () => {
  const [scenario] = Object.values(SCENARIOS);
  const everSeen = new Map();
  const instrument = aroundEveryCall(
    async ({ input }, perform) => {
      const result = await perform();
      if (!input.IndexName || input.ExpressionAttributeValues[":partition"] !== "run") return result;
      for (const entry of result.output.Items) everSeen.set(entry.pk, entry);
      return { output: { Items: [...everSeen.values()] } };
    },
    await dynaliteForTest(),
  );
  const trial = await trialOf(scenario, { instrument });
  const id = await trial.submit();
  await trial.api.list("/v1/runs");
  const run = await trial.api.wait(id);

  await trial.deployment().runHousekeeping();
  expect(await trial.api.list("/v1/runs?status=running")).toEqual([]);
  expect(await trial.api.list("/v1/runs")).toEqual([run]);

  await trial.api.ok("DELETE", `/v1/runs/${id}`);
  await trial.deployment().runHousekeeping();
  expect([everSeen.size, await trial.api.list("/v1/runs")]).toEqual([1, []]);
});
