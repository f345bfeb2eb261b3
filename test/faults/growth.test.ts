import { expect, test } from "vitest";
import { building, stories } from "../support/backlogs.ts";
import { chain, numbered } from "../support/protocols.ts";
import { backlogTrialOf } from "./backlog-trial.ts";
import { trafficMeter } from "./traffic.ts";
import { undisturbed } from "./trial.ts";
import { questions, revisions, storedBy, storedByStories } from "./workloads.ts";

/** For a chain of 2 KB replies. */
async function traffic(turns: number) {
  const { total, options } = trafficMeter();
  await undisturbed({ protocol: chain(numbered(turns)), respond: () => "x".repeat(2048), width: 1 }, options);
  return total;
}

test("case 4: ten times the turns write and read about ten times as much, in three calls a turn", async () => {
  const [short, long] = [await traffic(10), await traffic(100)];

  expect(long.written).toBeGreaterThan(100 * 2048);
  // Nothing is overwritten but the run's own item, so what is written bounds what is stored.
  expect(long.written).toBeLessThan(600_000);
  expect(long.written / short.written).toBeLessThan(11);
  expect(long.read / short.read).toBeLessThan(11);
  expect(Math.round((long.calls - short.calls) / 90)).toBe(3);
});

test("a story takes no more table calls in a backlog of 12 than in one of 3", async () => {
  const callsPerStory = async (count: number) => {
    const { total, options } = trafficMeter();
    const trial = await backlogTrialOf(building, options);
    await trial.put({ stories: stories(...numbered(count)) });
    expect((await trial.run()).stories).toHaveLength(count);
    return (total.calls - total.blobCalls) / count;
  };

  expect(await callsPerStory(12)).toBeLessThanOrEqual(await callsPerStory(3));
});

test("a story stores what it changed, not the tree, the board and the ledger again", async () => {
  const each = (await storedByStories(6, { files: 200, done: 500, findings: 50 })) / 6;
  expect(each).toBeGreaterThan(1000);
  // Each of the three is 15 KB or more.
  expect(each).toBeLessThan(14_000);
});

test("a peer's question stores what was said since the last, not the conversation again", async () => {
  const stored = await storedBy(questions(60));
  expect(stored).toBeGreaterThan(60 * 1500);
  // Whole, the prompts alone would be 3 MB.
  expect(stored).toBeLessThan(1_300_000);
});

test("revisions and reviews don't store the task again", async () => {
  const more = (await storedBy(revisions(4))) - (await storedBy(revisions(1)));
  expect(more).toBeGreaterThan(0);
  expect(more).toBeLessThan(15_000);
});
