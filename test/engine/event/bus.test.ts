import { expect, test } from "vitest";
import { eventBridgeBus } from "../../../lib/platform/aws/bus.ts";

const EVENTS = Array.from({ length: 12 }, (_, id) => ({ id, type: "run.finished", timestamp: "2030-01-07T08:30:00Z" }));

/** A bus whose every call succeeds, while it refuses the entries that `refuses` picks. */
function busThat(refuses: (id: number, call: number) => boolean) {
  const calls: number[][] = [];
  async function send({ input }) {
    const ids = input.Entries.map(({ Detail }) => JSON.parse(Detail).id);
    calls.push(ids);
    return {
      Entries: ids.map((id) => (refuses(id, calls.length) ? { ErrorCode: "InternalFailure" } : { EventId: "e" })),
    };
  }
  return {
    calls,
    ...eventBridgeBus(
      async () => ({ send }),
      () => "bus",
    ),
  };
}

test("events go ten at a time, and only those that were refused go again", async () => {
  const { calls, publish } = busThat((id, call) => call === 1 && id % 5 === 3);
  await publish(EVENTS);
  expect(calls).toEqual([
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9],
    [3, 8],
    [10, 11],
  ]);
});

test("an event that is always refused fails the call, so that its outbox keeps it", async () => {
  await expect(busThat((id) => id === 4).publish(EVENTS)).rejects.toThrow("refused 1 events (InternalFailure)");
});
