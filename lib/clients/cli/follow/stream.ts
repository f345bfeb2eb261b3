import { RunFeed } from "../../client/feed.ts";
import { runEvents } from "../../client/index.ts";
import type { Session } from "../backend/session.ts";

/** A broken stream is not retried here: the read that follows it finds the folder's next holder, or says what is wrong. */
export function feedOf(session: Session, id: string): RunFeed {
  return new RunFeed(async function* (from) {
    yield* runEvents(await session.clientUntil(from.signal), id, { ...from, retrySeconds: 0 });
  });
}
