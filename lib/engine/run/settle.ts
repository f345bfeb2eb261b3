import type { Platform } from "../../platform/platform.ts";
import { writeBody } from "../../store/body.ts";
import { FOLDERS } from "../../store/layout.ts";
import { isAnyOpen } from "../../store/parks.ts";
import { changeRunRecord, type RunRecord } from "../../store/runs.ts";
import { publishEvents } from "../event/publish.ts";
import { openParksOfTurns, parkedTurns } from "../park/of-turns.ts";
import { pageSummariesByTurn } from "../strategy/turns.ts";
import { isActive } from "../turn/watch.ts";
import { stoppedRun } from "./stop.ts";
import { summarize } from "./summary.ts";

/**
 * Does what must follow a run's stop: its parks reach the inbox, its events go out, and its summary is kept, so that
 * showing it reads no journal and housekeeping lets it go. A run whose parks are all confirmed becomes completed.
 */
export async function settleRun(platform: Platform, id: string): Promise<RunRecord | undefined> {
  let isReleased = false;
  const settled = await changeRunRecord(platform, id, async (run) => {
    isReleased = false;
    if (run.deleting) return undefined;
    if (isActive(run))
      return run.outbox && publishEvents(platform, run.outbox).then(() => ({ ...run, outbox: undefined }));

    const summary = await summarize(platform, run);
    if (summary.parks && !run.backlog)
      await openParksOfTurns(platform, run, parkedTurns(await pageSummariesByTurn(platform, id)));
    isReleased = run.status === "awaiting_operator" && !(await isAnyOpen(platform, summary.parks ?? []));
    if (isReleased) return stoppedRun(run, "completed");
    await publishEvents(platform, run.outbox ?? []);
    return { ...run, outbox: undefined, summary: await writeBody(platform.blobs, FOLDERS.run(id), summary) };
  });
  // The event goes out only once the status that it tells of is stored.
  return isReleased ? settleRun(platform, id) : settled;
}
