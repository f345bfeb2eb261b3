import { AsyncLocalStorage } from "node:async_hooks";
import { describe, expect, test } from "vitest";
import { building, calling, finish, putBacklog, stories, storyOf, write } from "../support/backlogs.ts";
import { latch } from "../support/latch.ts";
import { ACTIONS, atRest, BACKLOG_SCENARIOS, respond } from "./backlog-scenarios.ts";
import { type BacklogTrial, backlogTrialOf, PATH } from "./backlog-trial.ts";
import { killable } from "./killed.ts";
import type { Operation } from "./writes.ts";

const movesHead = ({ name }: Operation) => name === "PutItem backlogs trial";
const opensPark = ({ name }: Operation) => name.startsWith("PutItem park#");
/** A move of the head that leaves the story so on the board. */
const makes = (key: string, status: string) => (operation: Operation) =>
  movesHead(operation) && operation.input.Item.board.includes(`"${key}",{"status":"${status}"`);

/** The first call that matches fails, and so does the task that made it, for good. */
function failingOnce() {
  let matches: (operation: Operation) => boolean;
  const intercept = (invoke) => (task, cursor) =>
    invoke(task, cursor).catch((error) => Promise.reject(Object.assign(error, { isRetryable: false })));
  const arm = (trial: BacklogTrial, given: typeof matches) => {
    matches = given;
    trial.around = (operation, perform) => {
      if (!matches(operation)) return perform();
      matches = () => false;
      return Promise.reject(new Error("Broken"));
    };
  };
  return { intercept, arm };
}

describe("a confirmation and the next story's commit, having read the same head, are both kept", () => {
  test.each(["confirmation", "commit"])("when the %s is written first", async (first) => {
    const trial = await backlogTrialOf(respond);
    await trial.put({ stories: stories("parks", "b") });
    const commit = trial.stall(makes("b", "done"));
    await trial.start();
    await commit.reached;
    const confirmation = trial.stall(makes("parks", "done"));
    const confirmed = trial.confirm();
    await confirmation.reached;

    for (const write of first === "commit" ? [commit, confirmation] : [confirmation, commit]) {
      write.release();
      await write.landed;
    }
    await confirmed;
    await atRest(trial);

    expect(await trial.standing()).toMatchObject({
      board: { parks: "done", b: "done" },
      commits: ["b: Title of b", "parks: Title of parks (awaiting operator)"],
      files: ["b.md", "zone.txt"],
      runs: [{ status: "completed", modelCalls: 2 }],
    });
  });
});

describe.each(["a story that parks", "a protocol's park"])("%s", (title) => {
  const { prepare, act } = BACKLOG_SCENARIOS[title];

  test.each([
    ["its status", false],
    ["its summary", true],
  ])("that is confirmed just before its run writes %s leaves the run completed", async (_, hasSummary) => {
    const trial = await backlogTrialOf(respond);
    await prepare(trial);
    const finishing = trial.stall(
      ({ input: { Item } }) => Item?.status === "awaiting_operator" && Boolean(Item.summary) === hasSummary,
    );
    await act(trial);
    await finishing.reached;
    await trial.confirm();
    finishing.release();
    await atRest(trial);

    expect((await trial.standing()).runs).toMatchObject([{ status: "completed" }]);
    expect(trial.heard()).toContain("run.finished completed");
  });

  test("whose owner is deleted on its way to the inbox is cleared away, and the cancel is still told", async () => {
    const trial = await backlogTrialOf(respond);
    await prepare(trial);
    const opening = trial.stall(opensPark);
    await act(trial);
    await opening.reached;
    const [{ id, backlog }] = await trial.api.list("/v1/runs");
    await trial.api.cancel(id);
    await trial.api.ok("DELETE", backlog ? PATH : `/v1/runs/${id}`);
    opening.release();
    await expect.poll(() => trial.deployment().backend.isBusy()).toBe(false);
    await trial.deployment().runHousekeeping();

    expect(await trial.api.list("/v1/parks")).toEqual([]);
    expect(trial.heard()).toEqual(["run.finished cancelled"]);
  });

  test("doesn't fail its run while the bus is down, and its events follow", async () => {
    const trial = await backlogTrialOf(respond, { intercept: failingOnce().intercept });
    await prepare(trial);
    trial.around = ({ name }, perform) => (name.startsWith("bus.") ? Promise.reject(new Error("Down")) : perform());
    await act(trial);
    await expect.poll(() => trial.deployment().backend.isBusy()).toBe(false);
    expect(await trial.standing()).toMatchObject({ runs: [{ status: "awaiting_operator" }], events: [] });

    trial.around = (_, perform) => perform();
    await trial.deployment().runHousekeeping();
    expect(trial.heard()).toEqual(["park.opened open", "run.finished awaiting_operator"]);
  });
});

describe.each(Object.entries(BACKLOG_SCENARIOS).slice(0, 4))("%s", (_, { prepare, act, ends }) => {
  test("ends the same when every task is delivered twice at once, and again after each later task", async () => {
    const [delivered, twins] = [[], []];
    const intercept = (invoke) => async (task, cursor) => {
      const both = [invoke(task, cursor), invoke(task, cursor)];
      twins.push(...both);
      const result = await Promise.race(both);
      for (const earlier of delivered) await invoke(...earlier);
      delivered.push([task, cursor]);
      return result;
    };
    const trial = await backlogTrialOf(respond);
    await prepare(trial);
    await atRest(trial);
    await trial.boot({ intercept });
    await act(trial);
    await atRest(trial);
    await Promise.all(twins);

    expect(await trial.standing()).toMatchObject(ends);
  });

  test("ends the same, with no call repeated, when every write loses its reply and is sent again", async () => {
    const trial = await backlogTrialOf(respond);
    await prepare(trial);
    trial.around = async ({ isWrite }, perform) => {
      if (isWrite) await perform().catch(() => {});
      return perform();
    };
    await act(trial);
    await atRest(trial);

    const standing = await trial.standing();
    expect(standing).toMatchObject(ends);
    expect(trial.fake.calls).toHaveLength(standing.runs.reduce((sum, run) => sum + run.modelCalls, 0));
  });
});

describe("a second delivery of an escalation that lands after the resume", () => {
  const writesOutcome = ({ name }: Operation) => name.includes("outcome#blocks");

  test.each([
    ["its move of the head", movesHead, "dev"],
    ["its outcome", writesOutcome, "next story"],
  ])("changes nothing by %s", async (_, matches, during) => {
    const isTwin = new AsyncLocalStorage();
    let twin: Promise<unknown>;
    const intercept = (invoke) => async (task, cursor) => {
      if (cursor.outcome === "set_aside" && !twin) {
        twin = isTwin.run(true, invoke, task, cursor);
        await stalled.reached;
      }
      return invoke(task, cursor);
    };
    const trial = await backlogTrialOf(respond, { intercept });
    const stalled = trial.stall((operation) => isTwin.getStore() && matches(operation));
    await trial.put({ limits: { maxAttempts: 1 }, stories: stories("blocks", "b") });
    const { id } = await trial.run();

    trial.fake.respond = async (call) => {
      if ((storyOf(call) === "b") === (during === "next story")) {
        stalled.release();
        await twin;
      }
      return storyOf(call) === "b" ? building(call) : calling(finish("done"));
    };
    await trial.api.resume(id);

    expect(await trial.standing()).toMatchObject({
      ledger: ["DW-1 open"],
      runs: [{ status: "limit_reached", stories: ["deferred", "done"], modelCalls: 3 }],
    });
  });
});

test("an escalated story that a person then marks done lets its run end", async () => {
  const trial = await backlogTrialOf(respond);
  await trial.put({ stories: stories("blocks", "b") });
  const { id } = await trial.run();
  await trial.put({ stories: [{ key: "blocks", title: "Done by hand", status: "done" }, ...stories("b")] });

  expect(await trial.api.resume(id)).toMatchObject({ status: "completed", usage: { modelCalls: 2 } });
});

test.each([
  ["its intent", ({ input }: Operation) => input.Item?.event?.includes?.('"committing"'), 2],
  ["the head", makes("parks", "awaiting_operator"), 1],
  ["the inbox entry", opensPark, 1],
  ["its last event", ({ input }: Operation) => input.Item?.event?.includes?.('"committed"'), 1],
])("a commit that is cancelled before it writes %s, and overtaken by a new run, is made once", async (_, at, devs) => {
  const trial = await backlogTrialOf(respond);
  await trial.put({ stories: stories("parks", "b") });
  const commit = trial.stall(at);
  const id = await trial.start();
  await commit.reached;
  await trial.api.cancel(id);
  await trial.run("runs", "another");
  commit.release();
  await atRest(trial);

  expect(await trial.standing()).toMatchObject({
    board: { parks: "awaiting_operator", b: "done" },
    commits: ["b: Title of b", "parks: Title of parks (awaiting operator)"],
    ledger: ["DW-1 open"],
    parks: [["open", ...ACTIONS]],
  });
  expect(trial.fake.calls.filter((call) => storyOf(call) === "parks")).toHaveLength(devs);
});

test("of two starts that have both found the backlog free, one runs, and the other is refused and leaves nothing", async () => {
  const working = latch();
  const trial = await backlogTrialOf((call) => working.opened.then(() => building(call)));
  await trial.put({ stories: stories("a") });
  const hold = trial.stall(movesHead);
  const start = () => trial.api.send("POST", `${PATH}/runs`, {}, { headers: { "idempotency-key": "slow" } });
  const slow = start();
  await hold.reached;
  const id = await trial.start();
  hold.release();
  const [refusal, repeated] = [await slow, await start()];
  await trial.deployment().runHousekeeping();
  working.open();
  await atRest(trial);

  expect([refusal.status, refusal.text]).toEqual([409, expect.stringContaining(id)]);
  expect([repeated.status, repeated.text]).toEqual([409, expect.stringContaining("is being deleted")]);
  expect(await trial.standing()).toMatchObject({
    commits: ["a: Title of a"],
    runs: [{ status: "completed", modelCalls: 1 }],
    events: ["run.finished completed"],
  });
});

test("a start that is slow to take the hold never deletes its run, once that has been carried out", async () => {
  const trial = await backlogTrialOf(respond);
  await trial.put({ stories: stories("a") });
  const hold = trial.stall(movesHead);
  const slow = trial.api.send("POST", `${PATH}/runs`, {}, { headers: { "idempotency-key": "runs" } });
  await hold.reached;
  const { id } = await trial.run();
  await trial.put({ stories: stories("blocks") });
  await trial.run("runs", "another");
  hold.release();

  expect(await slow).toMatchObject({ status: 202, body: { id } });
  expect((await trial.api.get(`/v1/runs/${id}`)).status).toBe("completed");
});

test("a failed triage that is resumed after another has sorted its entries asks and builds nothing twice", async () => {
  const { prepare, ends } = BACKLOG_SCENARIOS["a triage with a bundle and a decision"];
  const { intercept, arm } = failingOnce();
  const trial = await backlogTrialOf(respond, { intercept });
  await prepare(trial);
  arm(trial, (operation) => movesHead(operation) && operation.input.Item.outbox);
  const failed = await trial.run("triages", "first");
  expect(failed.status).toBe("failed");
  await trial.run("triages", "second");

  expect(await trial.api.resume(failed.id)).toMatchObject({ status: "completed", usage: { modelCalls: 1 } });
  expect(await trial.standing()).toMatchObject({ commits: ends.commits, ledger: ends.ledger, parks: ends.parks });
});

test("after kill -9 in the middle of a story, a restart keeps its draft and sends no finished call again", async () => {
  let isStuck = true;
  const { api, fake, killAndRestart } = await killable((call) => {
    if (storyOf(call) !== "b") return respond(call);
    if (call.toolResults.length === 0) return calling(write("b.md", "Half"));
    return isStuck ? { hang: true } : calling(finish("done"));
  });
  const backlog = await putBacklog(api, { stories: stories("parks", "b", "c") });
  const id = await backlog.start();
  await expect.poll(() => fake.calls.length).toBe(3);

  await killAndRestart(() => {
    isStuck = false;
  });

  expect(await api.wait(id)).toMatchObject({ status: "awaiting_operator", usage: { modelCalls: 4 } });
  expect(fake.calls.map(storyOf)).toEqual(["parks", "b", "b", "b", "c"]);
  expect((await backlog.commits()).map(({ story }) => story)).toEqual(["c", "b", "parks"]);
  expect([await backlog.read("b.md"), (await backlog.parks()).length]).toEqual(["Half", 1]);
});
