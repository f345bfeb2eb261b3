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

export function readRun(session: Session, id: string): Promise<Run> {
  return session.retry((client) => client.GET("/v1/runs/{id}", { params: { path: { id } } }));
}

export function cancelRun(session: Session, id: string): Promise<Run> {
  return session.retry((client) => client.POST("/v1/runs/{id}/cancel", { params: { path: { id } } }));
}

/** In a data folder, an active run's process may have exited. Resuming one that is under way changes nothing. */
export async function restartIfStranded(session: Session, run: Run): Promise<void> {
  if (!isActive(run) || (await session.kind()) === "remote") return;
  await session
    .retry((client) => client.POST("/v1/runs/{id}/resume", { params: { path: { id: run.id } } }))
    .catch((error: unknown) => {
      // It has ended meanwhile, or this key may not resume it.
      if (!(error instanceof ApiError && [403, 409].includes(error.problem.status))) throw error;
    });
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
