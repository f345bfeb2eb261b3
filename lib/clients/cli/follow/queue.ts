import type { Run } from "../../client/index.ts";
import type { Session } from "../backend/session.ts";
import { unlessMissing } from "../failure.ts";
import { readRun, restartIfStranded } from "./watcher.ts";

/** For a run that is queued on a thread: the run whose turn it is. */
export async function runAhead(session: Session, { id, thread }: Run): Promise<Run | undefined> {
  if (!thread?.queued) return undefined;
  const params = { path: { name: thread.name }, query: { from: Number.MAX_SAFE_INTEGER } };
  const found = await unlessMissing(session.retry((client) => client.GET("/v1/threads/{name}", { params })));
  const first = found?.queue[0];
  return first === undefined || first === id ? undefined : unlessMissing(readRun(session, first));
}

/** Gives the run ahead if it is paused. Each that is not is restarted once, in case its process has exited. */
export function queueWatcher(session: Session): (run: Run) => Promise<Run | undefined> {
  let restarted: string | undefined;
  return async (run: Run): Promise<Run | undefined> => {
    const ahead = await runAhead(session, run);
    if (!ahead || ahead.status === "paused") return ahead;
    if (ahead.id !== restarted) await restartIfStranded(session, ahead);
    restarted = ahead.id;
    return undefined;
  };
}
