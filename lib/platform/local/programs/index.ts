import type { Cancel, Clock } from "../../clock.ts";
import {
  type HandlerCall,
  type HandlerOutcome,
  NotStarted,
  type Place,
  type Program,
  type Programs,
} from "../../programs.ts";
import { askHandler, HANDLER_COMMAND } from "./handler.ts";
import { type Launch, launch } from "./process.ts";

/** A map may start 100 turns at once, and a program with its watchdog takes some 100 MB. */
const MAX_RUNNING = 16;
/** For a turn that waits for a person, or whose run was deleted. */
const MAX_IDLE_MS = 15 * 60_000;
/** Longer than most model calls, so that a turn which is at work keeps its server. */
const MAX_IDLE_IF_CROWDED_MS = 60_000;
const POLL_MS = 100;

type Room = { started: Promise<Omit<Program, "setIdle">>; idleSince?: number };

/** `searchPath` finds a program whose own environment has no PATH. */
export function localPrograms(searchPath: string, clock: Clock): Programs & { close(): Promise<void> } {
  const rooms = new Set<Room>();
  let isClosed = false;

  async function vacate({ started }: Room): Promise<void> {
    await (await started.catch(() => undefined))?.stop();
  }

  async function start(
    command: readonly string[],
    { isBrief, ...how }: Omit<Launch, "searchPath"> & { isBrief?: boolean },
    signal: AbortSignal,
  ): Promise<Program> {
    while (!isBrief && rooms.size >= MAX_RUNNING && !signal.aborted) {
      const spare = [...rooms].find(({ idleSince }) => clock.now() - (idleSince ?? Infinity) > MAX_IDLE_IF_CROWDED_MS);
      if (spare) spare.idleSince = undefined;
      await (spare ? vacate(spare) : clock.sleep(POLL_MS, signal));
    }
    if (isClosed) throw new NotStarted("Consort is shutting down");
    if (signal.aborted) throw new NotStarted(`its time ran out first, as at most ${MAX_RUNNING} programs run at once`);

    const room: Room = { started: launch(command, { ...how, searchPath }) };
    rooms.add(room);
    const program = await room.started.catch((error: unknown) => {
      rooms.delete(room);
      throw new NotStarted(error instanceof Error ? error.message : String(error));
    });
    let cancelExpiry: Cancel | undefined;
    function setIdle(isIdle: boolean): void {
      cancelExpiry?.();
      room.idleSince = isIdle ? clock.now() : undefined;
      if (isIdle && rooms.has(room)) cancelExpiry = clock.after(MAX_IDLE_MS, () => void program.stop());
    }
    void program.ended.then(() => {
      rooms.delete(room);
      setIdle(false);
    });
    return { ...program, setIdle };
  }

  return {
    start,
    async callHandler(
      { handler, event, seconds }: HandlerCall,
      place: Place,
      signal: AbortSignal,
    ): Promise<HandlerOutcome> {
      const deadline = Date.now() + seconds * 1000;
      const program = await start(HANDLER_COMMAND, { ...place, repliesApart: true, isBrief: !event }, signal);
      return askHandler(program, { handler, event, deadline }, signal);
    },
    async close(): Promise<void> {
      isClosed = true;
      await Promise.all([...rooms].map(vacate));
    },
  };
}
