import { ApiError, type Run } from "../../client/index.ts";
import type { Send, Session } from "../backend/session.ts";
import { isActive } from "../text/run.ts";

/** The requests that read and resume a run or a sweep. */
export type Watched<T> = { read(wait: number): Send<T>; resume: Send<T> };

/** Each poll of a deployment is a billed request. */
const POLL_SECONDS = { local: 0.3, remote: 2 };

export async function pollSeconds(session: Session): Promise<number> {
  return (await session.kind()) === "remote" ? POLL_SECONDS.remote : POLL_SECONDS.local;
}

/** Polls a run or a sweep, and resumes it if the process that was executing it has exited. */
export function watcher<T extends Pick<Run, "status">>(
  session: Session,
  { read, resume }: Watched<T>,
  stop?: AbortSignal,
): (wait: number) => Promise<T> {
  let handoversSeen = 0;
  return async (wait: number): Promise<T> => {
    const work = await session.retry(read(wait), stop);
    // Work that has paused or failed meanwhile is left for a person to resume.
    if (session.handovers === handoversSeen || !isActive(work)) return work;
    handoversSeen = session.handovers;
    return session.retry(resume, stop).catch((error: unknown) => {
      // The new holder may already have resumed and finished it.
      if (error instanceof ApiError && error.problem.status === 409) return session.retry(read(0), stop);
      throw error;
    });
  };
}
