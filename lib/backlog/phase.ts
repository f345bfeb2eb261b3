import { list } from "../base/phrases.ts";
import type { StoryAttempt, StoryEventOf } from "../store/stories.ts";
import { claimOf, eventsOf, lastEvent, problemsFound, turnsOf, workedMsOf } from "./attempt.ts";
import type { Backlog } from "./schema.ts";

// What happens to a story next is a function of its journal alone.

export type Aside =
  | { type: "set_aside"; outcome: "deferred"; reason: string }
  | { type: "set_aside"; outcome: "escalated"; code: string; reason: string };

/** `next` means that the pass is over, or was never this run's. */
export type Phase = { type: "next" | "develop" | "verify" | "review" | "commit" } | Aside;

export function phaseOf(backlog: Backlog, pass: StoryAttempt, runId: string): Phase {
  const last = pass.events.at(-1);
  // Whichever run began a commit, the one that holds the backlog completes it.
  if (last?.type === "committing") return { type: "commit" };
  if (last?.runId !== runId) return { type: "next" };
  switch (last.type) {
    case "started":
      return { type: "develop" };
    case "reported":
      return afterReport(backlog, pass, last);
    case "verified":
      if (problemsFound(pass).length > 0) return another(backlog, pass, "develop");
      return wantsReview(backlog, pass) && turnsOf(pass, "review") < backlog.review.maxCycles
        ? another(backlog, pass, "review")
        : { type: "commit" };
    case "conflict":
      return escalate("merge_conflict", conflictReason(pass, last));
    case "committed":
    case "deferred":
    case "escalated":
      return { type: "next" };
  }
}

function escalate(code: string, reason: string): Phase {
  return { type: "set_aside", outcome: "escalated", code, reason };
}

/** The next pass learns only this of the one before, so it must name what a park owed. */
function conflictReason(pass: StoryAttempt, { paths, branch }: StoryEventOf<"conflict">): string {
  const { actions = [] } = claimOf(pass) ?? {};
  const owed = actions.length > 0 ? `\nIts report left these to a person: ${actions.join("; ")}` : "";
  if (paths.length === 0) return `The runner no longer has the work that was verified.${owed}`;
  const kept = branch === undefined ? "" : `. Its work is kept on the branch ${branch}`;
  return `These files were also changed outside the story: ${list(paths)}${kept}${owed}`;
}

function afterReport(backlog: Backlog, pass: StoryAttempt, { role, finish }: StoryEventOf<"reported">): Phase {
  if (!finish) return another(backlog, pass, role === "dev" ? "develop" : "review");
  if (finish.status === "blocked") return escalate("story_blocked", finish.summary);
  if (role === "review" && finish.status === "awaiting_operator" && backlog.operator.onReviewDemotion !== "park") {
    return escalate(
      "review_demoted",
      `The reviewer found steps that only a person can take: ${finish.actions.join("; ")}`,
    );
  }
  return { type: "verify" };
}

/** One more turn, if the story's limits leave room for it. */
function another({ limits, review }: Backlog, pass: StoryAttempt, type: "develop" | "review"): Phase {
  const defer = (limit: string): Phase => ({
    type: "set_aside",
    outcome: "deferred",
    reason: [`It used up ${limit}.`, ...problemsFound(pass)].join("\n"),
  });
  if (type === "develop" && turnsOf(pass, "dev") >= limits.maxAttempts)
    return defer(`limits.maxAttempts (${limits.maxAttempts})`);
  if (type === "review" && turnsOf(pass, "review") >= review.maxCycles)
    return defer(`review.maxCycles (${review.maxCycles})`);
  if (workedMsOf(pass) >= limits.storyTimeoutSeconds * 1000)
    return defer(`limits.storyTimeoutSeconds (${limits.storyTimeoutSeconds})`);
  return { type };
}

export function wantsReview({ review: { trigger } }: Backlog, pass: StoryAttempt): boolean {
  const { role, finish } = lastEvent(pass, "reported");
  // A reviewer could only park it again, or wish the debt away.
  if (finish?.status === "awaiting_operator") return false;
  if (trigger === "never") return false;
  // A recommendation outlasts any repair, and stands until a reviewer has reported.
  const standing = eventsOf(pass, "reported").findLast(
    (report) => report.finish && (report.role === "review" || report.finish.reviewRecommended),
  );
  return standing?.finish?.reviewRecommended === true || (role === "dev" && trigger === "always");
}
