import { EventEmitter, on } from "node:events";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { draftLines } from "../../../lib/clients/cli/text/drafts.ts";
import { render } from "../../../lib/clients/cli/text/text.ts";
import { draftsAfter } from "../../../lib/clients/client/drafts.ts";
import { RunFeed } from "../../../lib/clients/client/feed.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const delta = (turn: string, text: string, isAnswer = false) => ({ type: "text.delta", turn, text, isAnswer });
const finished = (turn: string, status = "completed", isAnswer = false) => ({
  type: "node.finished",
  turn,
  status,
  isAnswer,
});
const draftsOf = (events) => events.reduce(draftsAfter, []);

/** Follows a map that has finished this many items, and counts the reads that the feed asks for. */
function following(completed: number) {
  const stream = new EventEmitter();
  const leaving = new AbortController();
  onTestFinished(() => leaving.abort());
  const seen = { reads: 0, openedAfter: [] };
  const feed = new RunFeed(async function* ({ after, signal }) {
    seen.openedAfter.push(after);
    for await (const [event] of on(stream, "event", { signal })) {
      if (event.type === "run.status") return yield event;
      yield event;
    }
  });
  const run = { nodes: { worker: { items: { total: 10_000, completed, failed: 0 }, usage: { modelCalls: 0 } } } };
  void (async () => {
    for (; !leaving.signal.aborted; seen.reads++) await feed.untilStale(run as never, 1, leaving.signal);
  })();
  let ids = 0;
  async function send(event: object, thenMs = 0) {
    stream.emit("event", { id: String(++ids), ...event });
    await vi.advanceTimersByTimeAsync(thenMs);
  }
  return { seen, send, stream };
}

test("a large run is read once for many events, never for text, and at once when it stops", async () => {
  const { seen, send } = following(5000);
  for (let item = 0; item < 150; item++) await send(delta("worker", "a"), 100);
  expect(seen.reads).toBe(0);
  await send(finished("worker"));
  expect(seen.reads).toBe(1);
  for (let item = 0; item < 250; item++) await send(finished("worker"), 100);
  expect(seen).toEqual({ reads: 3, openedAfter: [undefined] });
  await send({ type: "run.status", status: "completed" });
  expect(seen.reads).toBe(4);
});

test("a broken stream is opened again after its last event, once the run has been read", async () => {
  const { seen, send, stream } = following(0);
  await send(delta("worker", "a"));
  stream.emit("error", new Error("Lost"));
  await vi.advanceTimersByTimeAsync(999);
  expect(seen).toEqual({ reads: 0, openedAfter: [undefined] });
  await vi.advanceTimersByTimeAsync(1);
  expect(seen).toEqual({ reads: 1, openedAfter: [undefined, "1"] });
});

test.each([
  ["a reset withdraws", [delta("a", "x"), delta("b", "y"), { type: "text.reset", turn: "a" }], ["y"]],
  ["a finished turn leaves", [delta("a", "x"), finished("a")], []],
  ["a finished answer stays", [delta("a", "x", true), finished("a", "completed", true)], ["x"]],
  ["until more is written", [delta("a", "x", true), finished("a", "completed", true), delta("b", "y")], ["y"]],
  ["a failed answer leaves", [delta("a", "x", true), finished("a", "failed", true)], []],
  ["only the end of a long one is kept", [delta("a", "😀".repeat(5000)), delta("a", "!")], [`…${"😀".repeat(3999)}!`]],
])("of drafts, %s", (_name, events, texts) => {
  expect(draftsOf(events).map(({ text }) => text)).toEqual(texts);
});

test("drafts fit their room, however many, wide or long they are", () => {
  const events = ["a", "b", "c"].flatMap((turn) => [delta(turn, "old\n終終終終終終終終\r"), delta(turn, `\n${turn}`)]);
  const lines = draftLines(draftsOf(events), { rows: 7, columns: 14 }).map((line) => render(line));
  expect(lines).toEqual(["draft of a", "│ 終終", "│ a", "draft of b", "│ 終終", "│ b", "… and 1 more …"]);
});
