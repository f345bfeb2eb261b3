import { ApiError, type Run } from "../../client/index.ts";
import type { Send, Session } from "../backend/session.ts";
import { isActive } from "../text/run.ts";

/** How to read a run or a sweep, and how to carry it on. */
export type Watched<T> = { read(wait: number): Send<T>; resume: Send<T> };

/** Each poll of a deployment is a billed request. */
const POLL_SECONDS = { local: 0.3, remote: 2 };

export async function pollSeconds(session: Session): Promise<number> {
  return (await session.kind()) === "remote" ? POLL_SECONDS.remote : POLL_SECONDS.local;
}

/** Reads a run or a sweep, and sets it going again if the process that was carrying it has gone. */
export function watcher<T extends Pick<Run, "status">>(
  session: Session,
  { read, resume }: Watched<T>,
  stop?: AbortSignal,
): (wait: number) => Promise<T> {
  let handoversSeen = 0;
  return async (wait: number): Promise<T> => {
    const work = await session.persist(read(wait), stop);
    // What has paused or failed meanwhile is for a person to resume.
    if (session.handovers === handoversSeen || !isActive(work)) return work;
    handoversSeen = session.handovers;
    return session.persist(resume, stop).catch((error: unknown) => {
      // The new holder may have carried it on by itself, and to its end.
      if (error instanceof ApiError && error.problem.status === 409) return session.persist(read(0), stop);
      throw error;
    });
  };
}
