import type { Platform } from "../../platform/platform.ts";
import { lastSegment } from "../../store/feeds.ts";
import type { RunRecord } from "../../store/runs.ts";

/** An `after` that passes over every event that has been given to any watcher, without reading them. */
export async function endOfFeed(platform: Platform, run: RunRecord): Promise<string | undefined> {
  const last = await lastSegment(platform, run);
  return last && `${last.index}-${last.marks.length}-0`;
}
