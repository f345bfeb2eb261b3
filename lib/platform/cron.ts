import { Cron } from "croner";

export type Timing = { cron: string; timezone: string };

/** Why a text is not a cron that Consort can keep, in words for whoever wrote it. */
class CronError extends Error {}

type Field = { name: string; least: number; most: number; names?: string[] };
type Times = Record<"minutes" | "hours" | "days" | "months" | "weekdays", number[]>;

const MINUTE: Field = { name: "minute", least: 0, most: 59 };
const HOUR: Field = { name: "hour", least: 0, most: 23 };
const DAY: Field = { name: "day", least: 1, most: 31 };
const MONTH: Field = {
  name: "month",
  least: 1,
  most: 12,
  names: ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"],
};
const WEEKDAY: Field = { name: "weekday", least: 0, most: 7, names: ["sun", "mon", "tue", "wed", "thu", "fri", "sat"] };
const WEEK = 7;

const TERM = /^(?:\*|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/;

/** What is wrong with a five-field Unix cron, if anything. */
export function cronProblem(cron: string): string | undefined {
  try {
    return nextTime({ cron, timezone: "UTC" }) ? undefined : "never comes round: none of its months has such a day";
  } catch (error) {
    if (error instanceof CronError) return error.message;
    throw error;
  }
}

/** Scheduler takes IANA names as they are spelled, where `Intl` also takes offsets and any letter case. */
export function isTimezone(name: string): boolean {
  try {
    const known = new Intl.DateTimeFormat("en-US", { timeZone: name }).resolvedOptions().timeZone;
    return /^[A-Z]/.test(name) && (known === name || known.toLowerCase() !== name.toLowerCase());
  } catch {
    return false;
  }
}

export function nextTime({ cron, timezone }: Timing, after: Date = new Date()): Date | undefined {
  return new Cron(plainCron(cron), { timezone }).nextRun(after) ?? undefined;
}

/** The same times in numbers, lists and ranges alone, which every cron reads alike. */
export function plainCron(cron: string): string {
  const times = parse(cron);
  return [...sharedFields(times), times.weekdays.length === WEEK ? "*" : listed(times.weekdays)].join(" ");
}

/** Scheduler's cron has a year, counts Sunday as 1, and wants `?` for one of day and weekday. */
export function schedulerExpression(cron: string): string {
  const times = parse(cron);
  const [minute, hour, day, month] = sharedFields(times);
  if (times.weekdays.length === WEEK) return `cron(${minute} ${hour} ${day} ${month} ? *)`;
  return `cron(${minute} ${hour} ? ${month} ${listed(times.weekdays.map((weekday) => weekday + 1))} *)`;
}

function sharedFields({ minutes, hours, days, months }: Times): string[] {
  const written = (values: number[], { least, most }: Field): string =>
    values.length === most - least + 1 ? "*" : listed(values);
  return [written(minutes, MINUTE), written(hours, HOUR), written(days, DAY), written(months, MONTH)];
}

/** Neighbours become ranges, which keeps any cron inside Scheduler's 256 characters. */
function listed(values: number[]): string {
  const firsts = values.filter((value) => !values.includes(value - 1));
  const lasts = values.filter((value) => !values.includes(value + 1));
  return firsts.map((first, index) => (first === lasts[index] ? first : `${first}-${lasts[index]}`)).join(",");
}

function parse(cron: string): Times {
  const [minute, hour, day, month, weekday, ...surplus] = cron.trim().split(/\s+/);
  if (!minute || !hour || !day || !month || !weekday || surplus.length > 0) {
    throw new CronError('must have five fields: minute, hour, day, month and weekday, as in "0 9 * * mon-fri"');
  }
  const times = {
    minutes: valuesOf(minute, MINUTE),
    hours: valuesOf(hour, HOUR),
    days: valuesOf(day, DAY),
    months: valuesOf(month, MONTH),
    weekdays: ascending(valuesOf(weekday, WEEKDAY).map((value) => value % WEEK)),
  };
  if (![day, weekday].some((text) => text === "*" || text === "*/1")) {
    throw new CronError(
      "restricts both the day and the weekday, which EventBridge Scheduler can't do; make one of them *, or use two schedules",
    );
  }
  return times;
}

function valuesOf(text: string, field: Field): number[] {
  return ascending(text.split(",").flatMap((term) => valuesOfTerm(term, field)));
}

function valuesOfTerm(term: string, field: Field): number[] {
  const fault = (reason: string): CronError => new CronError(`the ${field.name} "${term}" ${reason}`);
  const match = TERM.exec(term);
  if (!match) throw fault("is not *, a value, a range such as 1-5, or a step such as */2");
  const [, from, to, every] = match;
  if (every && from && !to) throw fault(`has a step but no range; write ${from}-${field.most}/${every}`);

  const first = from ? numberOf(from, field) : field.least;
  const end = from ? numberOf(to ?? from, field) : field.most;
  // Sunday ends a range as well as starting one, as in fri-sun.
  const last = field === WEEKDAY && end === 0 && first > 0 ? WEEK : end;
  if (last < first) throw fault("runs backwards; write it as two ranges");
  const step = Number(every ?? 1);
  if (step < 1 || step > field.most - field.least + 1) throw fault("has a step that doesn't fit in the field");
  return Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, index) => first + index * step);
}

function numberOf(word: string, { name, least, most, names = [] }: Field): number {
  const value = /^\d+$/.test(word) ? Number(word) : least + names.indexOf(word.toLowerCase());
  if (value >= least && value <= most) return value;
  const orName = names.length > 0 ? `, or ${names[0]} to ${names.at(-1)}` : "";
  throw new CronError(`the ${name} "${word}" must be from ${least} to ${most}${orName}`);
}

function ascending(values: number[]): number[] {
  return [...new Set(values)].sort((a, b) => a - b);
}
