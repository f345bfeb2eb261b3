import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { type Phase, phaseOf } from "../../lib/backlog/phase.ts";
import { type Backlog, backlogSchema } from "../../lib/backlog/schema.ts";
import type { Finish } from "../../lib/store/finish.ts";
import type { StoryAttempt, StoryEvent, StoryRole } from "../../lib/store/stories.ts";

const RUN = "run_1";

function backlogWith(settings: object = {}): Backlog {
  return backlogSchema.parse({ name: "shop", model: "fake/model", ...settings });
}

function attemptOf(events: StoryEvent[]): StoryAttempt {
  return {
    backlog: "shop",
    key: "cart",
    events: events.map((event, index) => ({ ...event, index, runId: RUN, at: "" })),
  };
}

const DONE: Finish = { status: "done", summary: "Built.", actions: [], deferred: [], reviewRecommended: false };
const UNSURE: Finish = { ...DONE, reviewRecommended: true };
const PARKED: Finish = { ...UNSURE, status: "awaiting_operator", actions: ["Sign it."] };
const BLOCKED: Finish = { ...DONE, status: "blocked", summary: "No key." };

function report(role: StoryRole, finish?: Finish, workedMs = 0): StoryEvent {
  return {
    type: "reported",
    role,
    turn: role,
    draft: "[]",
    workedMs,
    ...(finish ? { finish } : { fault: "No finish." }),
  };
}

const LINT = { check: "lint", passed: true, output: "" };
const STARTED: StoryEvent = { type: "started", base: "[]", draft: "[]" };
const PASSED: StoryEvent = { type: "verified", checks: [LINT] };
const FAILED: StoryEvent = { type: "verified", checks: [LINT, { check: "unit", passed: false, output: "1 failed" }] };
const UNCHANGED: StoryEvent = { type: "verified", checks: [LINT], fault: "Nothing changed." };
const COMMITTING: StoryEvent = {
  type: "committing",
  message: "",
  summary: "",
  actions: [],
  findings: [],
  closes: [],
  unchecked: false,
};

describe("a story", () => {
  const dev = (finish?: Finish, workedMs?: number) => report("dev", finish, workedMs);
  const review = (finish?: Finish) => report("review", finish);
  const deferred = (reason: string) => ({ type: "set_aside", outcome: "deferred", reason });
  const escalated = (code: string, reason: string) => ({ type: "set_aside", outcome: "escalated", code, reason });
  const always = { review: { trigger: "always" } };
  const once = { review: { maxCycles: 1 } };
  const minute = { limits: { storyTimeoutSeconds: 60 } };
  const inReview = [dev(UNSURE), PASSED];

  test.each<[string, object, StoryEvent[], Phase["type"] | object]>([
    ["begins with its dev agent", {}, [], "develop"],
    ["is verified when it is reported done", {}, [dev(DONE)], "verify"],
    ["is verified when it is parked, too", {}, [dev(PARKED)], "verify"],
    ["is committed when its checks pass", {}, [dev(DONE), PASSED], "commit"],
    ["is repaired when one fails", {}, [dev(DONE), FAILED], "develop"],
    ["is repaired when its claim is refused", {}, [dev(DONE), UNCHANGED], "develop"],
    ["is developed again after a turn with no finish", {}, [dev()], "develop"],
    [
      "is deferred, with the failed check, after its last attempt",
      {},
      [dev(), dev(DONE), FAILED],
      deferred("It used up limits.maxAttempts (2).\nFailed: unit\n1 failed"),
    ],
    [
      "is deferred when its turns together use up its time",
      minute,
      [dev(UNSURE, 30_000), PASSED, report("review", undefined, 30_000)],
      deferred("It used up limits.storyTimeoutSeconds (60).\nNo finish."),
    ],
    ["is committed though its time is up, if it needs no further turn", minute, [dev(DONE, 60_000), PASSED], "commit"],
    ["is escalated when its agent is blocked", {}, [dev(BLOCKED)], escalated("story_blocked", "No key.")],
    ["is reviewed if its dev agent asks", {}, inReview, "review"],
    ["is reviewed unasked under trigger: always", always, [dev(DONE), PASSED], "review"],
    ["is not reviewed under trigger: never", { review: { trigger: "never" } }, inReview, "commit"],
    ["is not reviewed once parked", always, [dev(PARKED), PASSED], "commit"],
    ["keeps the request for a review through a repair", {}, [dev(UNSURE), FAILED, dev(DONE), PASSED], "review"],
    ["is verified again after a review", {}, [...inReview, review(DONE)], "verify"],
    ["is committed once a reviewer is content", always, [...inReview, review(DONE), PASSED], "commit"],
    ["is reviewed again if the reviewer asks", {}, [...inReview, review(UNSURE), PASSED], "review"],
    ["is committed if the reviewer still asks at maxCycles", once, [...inReview, review(UNSURE), PASSED], "commit"],
    ["goes back to its dev agent if the reviewer broke it", {}, [...inReview, review(DONE), FAILED], "develop"],
    ["is reviewed again after a review with no finish", {}, [...inReview, review()], "review"],
    [
      "is deferred if that was its last review",
      once,
      [...inReview, review()],
      deferred("It used up review.maxCycles (1).\nNo finish."),
    ],
    [
      "is escalated when a reviewer parks it",
      {},
      [...inReview, review(PARKED)],
      escalated("review_demoted", "The reviewer found steps that only a person can take: Sign it."),
    ],
    [
      "may be parked by a reviewer under onReviewDemotion: park",
      { operator: { onReviewDemotion: "park" } },
      [...inReview, review(PARKED)],
      "verify",
    ],
    [
      "is escalated on a conflict, naming the files, the branch and what a person owes",
      {},
      [dev(PARKED), PASSED, COMMITTING, { type: "conflict", paths: ["cart.ts"], branch: "kept" }],
      escalated(
        "merge_conflict",
        "These files were also changed outside the story: cart.ts. Its work is kept on the branch kept\nIts report left these to a person: Sign it.",
      ),
    ],
    [
      "is escalated if the runner has lost its work",
      {},
      [dev(DONE), PASSED, COMMITTING, { type: "conflict", paths: [] }],
      escalated("merge_conflict", "The runner no longer has the work that was verified."),
    ],
  ])("%s", (_, settings, events, expected) => {
    const phase = phaseOf(backlogWith(settings), attemptOf([STARTED, ...events]), RUN);
    expect(phase).toEqual(typeof expected === "string" ? { type: expected } : expected);
  });
});

describe("whatever its agents and checks report", () => {
  const backlogs = fc
    .record({
      review: fc.record({
        trigger: fc.constantFrom("recommended", "always", "never"),
        maxCycles: fc.integer({ min: 1, max: 3 }),
      }),
      operator: fc.record({ onReviewDemotion: fc.constantFrom("escalate", "park") }),
      limits: fc.record({ maxAttempts: fc.integer({ min: 1, max: 4 }), storyTimeoutSeconds: fc.constantFrom(600, 3) }),
    })
    .map(backlogWith);

  /** One draw serves for whichever phase comes next, and the list repeats without end. */
  const scripts = fc.array(
    fc.record({
      finish: fc.constantFrom(DONE, DONE, UNSURE, UNSURE, UNSURE, undefined, undefined, PARKED, BLOCKED),
      workedMs: fc.constantFrom(0, 1000, 2000),
      verified: fc.constantFrom(PASSED, PASSED, PASSED, FAILED, UNCHANGED),
      commit: fc.constantFrom<StoryEvent>({ type: "committed" }, { type: "conflict", paths: ["cart.ts"] }),
    }),
    { minLength: 1, maxLength: 8 },
  );

  /** Follows `phaseOf` as the backlog's state machine does, and gives up after more events than any limits allow. */
  const stories = fc.tuple(backlogs, scripts).map(([backlog, script]) => {
    const events = [STARTED];
    while (events.length < 50) {
      const phase = phaseOf(backlog, attemptOf(events), RUN);
      const { finish, workedMs, verified, commit } = script[events.length % script.length];
      if (phase.type === "next") break;
      if (phase.type === "set_aside") events.push({ ...phase, type: phase.outcome, round: 0 });
      else if (phase.type === "commit") events.push(events.at(-1) === COMMITTING ? commit : COMMITTING);
      else if (phase.type === "verify") events.push(verified);
      else events.push(report(phase.type === "develop" ? "dev" : "review", finish, workedMs));
    }
    return { backlog, events, reports: events.filter((event) => event.type === "reported") };
  });

  function forAnyStory(check: (story: typeof stories extends fc.Arbitrary<infer Story> ? Story : never) => void): void {
    fc.assert(fc.property(stories, check), { seed: 1602, numRuns: 200 });
  }

  test("a story ends once: committed, deferred or escalated", () => {
    const seen = new Set<string>();
    forAnyStory(({ events }) => {
      const endings = events.filter(({ type }) => ["committed", "deferred", "escalated"].includes(type));
      expect(endings).toEqual([events.at(-1)]);
      seen.add(endings[0].type);
    });
    expect(seen.size).toBe(3);
  });

  test("a commit comes straight after checks that passed, on work that was reported done or parked", () => {
    forAnyStory(({ events }) => {
      const commit = events.indexOf(COMMITTING);
      if (commit < 0) return;
      expect(events[commit - 1]).toBe(PASSED);
      expect([DONE, UNSURE, PARKED]).toContain(events[commit - 2].finish);
    });
  });

  test("dev turns never exceed maxAttempts, nor reviews maxCycles", () => {
    forAnyStory(({ backlog: { limits, review }, reports }) => {
      const reviews = reports.filter(({ role }) => role === "review").length;
      expect(reports.length - reviews).toBeLessThanOrEqual(limits.maxAttempts);
      expect(reviews).toBeLessThanOrEqual(review.trigger === "never" ? 0 : review.maxCycles);
    });
  });

  test("no turn begins once the story's time is up", () => {
    forAnyStory(({ backlog, reports }) => {
      const beforeLastMs = reports.slice(0, -1).reduce((sum, { workedMs }) => sum + workedMs, 0);
      expect(beforeLastMs).toBeLessThan(backlog.limits.storyTimeoutSeconds * 1000);
    });
  });

  test("work that needs a review is never committed without one, unless it is parked", () => {
    forAnyStory(({ backlog: { review }, events, reports }) => {
      const isAsked = review.trigger === "always" || reports.some(({ finish }) => finish?.reviewRecommended);
      if (!events.includes(COMMITTING) || review.trigger === "never" || !isAsked) return;
      const isReviewed = reports.some(({ role, finish }) => role === "review" && finish);
      expect(isReviewed || reports.at(-1).finish === PARKED).toBe(true);
    });
  });

  test("another run completes a commit that has begun, and takes up nothing else", () => {
    forAnyStory(({ backlog, events }) => {
      const phases = events.map((_, n) => phaseOf(backlog, attemptOf(events.slice(0, n + 1)), "run_2").type);
      expect(phases).toEqual(events.map((event) => (event === COMMITTING ? "commit" : "next")));
    });
  });
});
