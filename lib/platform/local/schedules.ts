import { Cron } from "croner";
import { plainCron, type Timing } from "../cron.ts";
import type { Schedules } from "../platform.ts";

/** Timers in this process. `fire` reports its own failures; the next tick comes regardless. */
export function localSchedules(fire: (event: object) => Promise<unknown>): Schedules & { close(): Promise<void> } {
  const jobs = new Map<string, Cron>();
  const firing = new Set<Promise<unknown>>();
  let isClosed = false;

  function tick(schedule: string, due: Date): void {
    const fired = fire({ version: 1, schedule, scheduledTime: due.toISOString() })
      .catch(() => undefined)
      .finally(() => firing.delete(fired));
    firing.add(fired);
  }

  return {
    async put(name: string, { cron, timezone }: Timing): Promise<void> {
      if (isClosed) return;
      const job = new Cron(plainCron(cron), { timezone, unref: true });
      // A timer runs late on a busy or sleeping machine, and a tick is known by the time that it was due.
      let due = job.nextRun();
      job.schedule(() => {
        if (due) tick(name, due);
        due = job.nextRun();
      });
      jobs.get(name)?.stop();
      jobs.set(name, job);
    },

    async delete(name: string): Promise<void> {
      jobs.get(name)?.stop();
      jobs.delete(name);
    },

    async close(): Promise<void> {
      isClosed = true;
      for (const job of jobs.values()) job.stop();
      await Promise.all(firing);
    },
  };
}
