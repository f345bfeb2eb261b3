import { expect, test } from "vitest";
import { fields } from "../support/graphs.ts";
import { chain } from "../support/protocols.ts";
import { FIVE, LAST_PROMPTS, sweepsOf } from "../support/sweeps.ts";
import { openTrial, trialOf } from "./trial.ts";
import { aroundEveryCall, crashAt } from "./writes.ts";

const KEY = { headers: { "idempotency-key": "trial" } };

const SWEEPS = {
  "shares turns": {
    protocol: FIVE,
    design: { factors: LAST_PROMPTS, share: true },
    respond: ({ system }) => `${system} says so`,
    // Every write of the sweep, its runs and their journals.
    at: /./,
    expected: { finished: 4, saved: { calls: 12 } },
    calls: 8,
  },
  "stops early": {
    protocol: chain(["a"], { a: { output: { n: "number" } } }),
    design: {
      factors: { way: { levels: ["1", "99"], bind: ["nodes.a.prompt"] } },
      metrics: { n: {} },
      replicates: 12,
      stop: { margin: 1 },
    },
    respond: ({ prompt }) => fields({ n: Number.parseInt(prompt, 10) }),
    // The last writes of the sweep's record, among which is the look.
    at: / sweep$/,
    last: 4,
    expected: { finished: 20, stoppedEarly: { looks: 1, runs: 20 } },
    calls: 20,
  },
};

for (const [title, { protocol, design, respond, at, last, expected, calls }] of Object.entries(SWEEPS)) {
  const scenario = { protocol, respond, width: 1 };
  const start = (trial) => trial.api.ok("POST", "/v1/experiments/trial/sweeps", { concurrency: 1 }, KEY);
  async function prepare(trial) {
    await trial.api.ok("PUT", "/v1/connections/fake", trial.fake.connection());
    await sweepsOf(trial.api).define({ ...protocol, name: "trial" }, design);
  }

  const points: string[] = [];
  const counts = new Map<string, number>();
  const survey = await openTrial(scenario);
  await survey.boot();
  await prepare(survey);
  await survey.boot({
    instrument: aroundEveryCall(({ name, isWrite }, perform) => {
      counts.set(name, (counts.get(name) ?? 0) + 1);
      // How often a run's own record is written depends on timing, and its journal's writes bracket those.
      if (isWrite && at.test(name) && /journal#|result#| sweep$/.test(name))
        points.push(`${name} (${counts.get(name)})`);
      return perform();
    }),
  });
  await sweepsOf(survey.api).wait((await start(survey)).id);
  const certain = points.slice(0, -1).slice(-(last ?? Infinity));
  await survey.close();

  test.each(certain)(`a sweep that ${title} makes the same calls after a crash after %s`, async (point) => {
    const trial = await trialOf(scenario);
    await prepare(trial);
    const { state, instrument } = crashAt(point, "after");
    await trial.boot({ instrument });
    await start(trial).catch(() => undefined);
    await expect.poll(() => state.dead, { interval: 5 }).toBe(true);

    await trial.boot({ housekeeping: true });
    expect(await sweepsOf(trial.api).wait((await start(trial)).id)).toMatchObject({ status: "completed", ...expected });
    // One run works at a time, and no call is in flight just after a write of its own.
    expect(trial.fake.calls).toHaveLength(calls);
  });
}
