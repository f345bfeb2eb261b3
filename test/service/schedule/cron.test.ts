import { Cron } from "croner";
import fc from "fast-check";
import { expect, test } from "vitest";
import { cronProblem, isTimezone, nextTime, plainCron, schedulerExpression } from "../../../lib/platform/cron.ts";

const ZONES = ["UTC", "America/New_York", "Europe/Berlin", "Asia/Kolkata", "Australia/Lord_Howe"];
// Just before the clocks change in each hemisphere, and before a leap day.
const STARTS = ["2027-03-13T00:00:00Z", "2027-10-02T00:00:00Z", "2028-02-27T12:00:00Z"];

/** Reads an expression as Scheduler does: with a year, and with Sunday as 1. */
function asScheduler(expression: string, timezone: string) {
  const fields = expression.slice("cron(".length, -1);
  expect(fields).toMatch(/^\S+ \S+ (\? \S+ [^?\s]+|[^?\s]+ \S+ \?) \*$/);
  return new Cron(`0 ${fields.replace("?", "*")}`, { timezone, alternativeWeekdays: true });
}

function expectSameTimes(cron: string, timezone: string, start: string) {
  const expected = new Cron(cron, { timezone }).nextRuns(8, start);
  expect(asScheduler(schedulerExpression(cron), timezone).nextRuns(8, start)).toEqual(expected);
  expect(nextTime({ cron, timezone }, new Date(start))).toEqual(expected[0]);
}

test.each([
  ["* * * * *", "cron(* * * * ? *)"],
  ["0 9 * * 1-5", "cron(0 9 ? * 2-6 *)"],
  ["0 9 * * 0", "cron(0 9 ? * 1 *)"],
  ["0 9 * * 7", "cron(0 9 ? * 1 *)"],
  ["0 9 * * fri-sun", "cron(0 9 ? * 1,6-7 *)"],
  ["0 9 * * 0-7", "cron(0 9 * * ? *)"],
  ["0 0 * * */2", "cron(0 0 ? * 1,3,5,7 *)"],
  ["*/20 8-18/5 1,15 JAN-Mar,dec *", "cron(0,20,40 8,13,18 1,15 1-3,12 ? *)"],
  ["30 4 */10 */6 *", "cron(30 4 1,11,21,31 1,7 ? *)"],
])("%s is %s to Scheduler, and means the same times in every zone", (cron, expression) => {
  expect(schedulerExpression(cron)).toBe(expression);
  for (const zone of ZONES) for (const start of STARTS) expectSameTimes(cron, zone, start);
});

function field(least: number, most: number) {
  const value = fc.integer({ min: least, max: most });
  const range = fc.tuple(value, value).map((ends) => ends.sort((a, b) => a - b).join("-"));
  const stepped = fc.tuple(fc.oneof(fc.constant("*"), range), fc.integer({ min: 2, max: 6 }));
  const list = fc.array(fc.oneof(value.map(String), range), { minLength: 1, maxLength: 3 });
  return fc.oneof(
    fc.constant("*"),
    stepped.map((parts) => parts.join("/")),
    list.map((terms) => terms.join(",")),
  );
}

test("any mix of lists, ranges and steps keeps its times", () => {
  const crons = fc
    .tuple(field(0, 59), field(0, 23), field(1, 28), field(1, 12), field(0, 7), fc.boolean())
    .map(([minute, hour, day, month, weekday, byDay]) =>
      [minute, hour, byDay ? day : "*", month, byDay ? "*" : weekday].join(" "),
    );
  const start = fc.constant("2027-06-01T00:00:00Z");
  fc.assert(fc.property(crons, fc.constantFrom(...ZONES), start, expectSameTimes), { seed: 1, numRuns: 150 });
});

test("the longest translation fits Scheduler's limit", () => {
  const twoInThree = (least: number, most: number) => `${least}-${most}/3,${least + 1}-${most}/3`;
  const cron = [twoInThree(0, 59), twoInThree(0, 23), twoInThree(1, 31), twoInThree(1, 12), "*"].join(" ");
  expect(schedulerExpression(cron).length).toBeLessThanOrEqual(256);
  expect(plainCron(plainCron(cron))).toBe(plainCron(cron));
});

test.each([
  ["0 9 1 * mon", "both the day and the weekday"],
  ["0 9 1-31 * mon", "both the day and the weekday"],
  ["0 9 * * ? *", "five fields"],
  ["@daily", "five fields"],
  ["60 * * * *", 'the minute "60" must be from 0 to 59'],
  ["0 0 L * *", 'the day "L" must be from 1 to 31'],
  ["0 0 * * monday", "or sun to sat"],
  ["0 0 * * 1#2", "is not *, a value"],
  ["0 22-2 * * *", "runs backwards"],
  ["*/0 * * * *", "has a step that doesn't fit"],
  ["*/90 * * * *", "has a step that doesn't fit"],
  ["5/15 * * * *", "write 5-59/15"],
  ["0 0 30 feb *", "never comes round"],
])("%s is refused with the reason", (cron, reason) => {
  expect(cronProblem(cron)).toContain(reason);
});

test("a time zone is an IANA name, spelled as Scheduler wants it", () => {
  expect(ZONES.filter(isTimezone)).toEqual(ZONES);
  expect(["", "Mars/Olympus", "+01:00", "Europe/berlin", "utc"].filter(isTimezone)).toEqual([]);
});
