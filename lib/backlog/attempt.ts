import type { Body } from "../store/body.ts";
import type { Finish } from "../store/finish.ts";
import type { StoryAttempt, StoryEvent, StoryEventOf, StoryRole } from "../store/stories.ts";

// Pure functions of a `StoryAttempt`: a story's events since its last `started`. It may span several dev turns.

function isOfType<Type extends StoryEvent["type"]>(event: StoryEvent, type: Type): event is StoryEventOf<Type> {
  return event.type === type;
}

export function eventsOf<Type extends StoryEvent["type"]>({ events }: StoryAttempt, type: Type): StoryEventOf<Type>[] {
  return events.flatMap((event: StoryEvent) => (isOfType(event, type) ? [event] : []));
}

export function lastEvent<Type extends StoryEvent["type"]>(attempt: StoryAttempt, type: Type): StoryEventOf<Type> {
  const event = eventsOf(attempt, type).at(-1);
  if (!event) throw new Error(`The journal of ${attempt.key} has no ${type} where one must be`);
  return event;
}

export function countTurns(attempt: StoryAttempt, role: StoryRole): number {
  return eventsOf(attempt, "reported").filter((report) => report.role === role).length;
}

export function draftOf(attempt: StoryAttempt): Body {
  return (eventsOf(attempt, "reported").at(-1) ?? lastEvent(attempt, "started")).draft;
}

/** The latest `finish` that an agent reported, or the latest from one role. */
export function claimOf(attempt: StoryAttempt, role?: StoryRole): Finish | undefined {
  return eventsOf(attempt, "reported").findLast((report) => report.finish && (role ?? report.role) === report.role)
    ?.finish;
}

export function workedMsOf(attempt: StoryAttempt): number {
  return eventsOf(attempt, "reported").reduce((sum, report) => sum + report.workedMs, 0);
}

export function deferredFindings(attempt: StoryAttempt): string[] {
  return eventsOf(attempt, "reported").flatMap((report) => report.finish?.deferred ?? []);
}

/** Why the last turn or its verification failed; empty if it didn't. */
export function problemsFound({ events }: StoryAttempt): string[] {
  const last = events.at(-1);
  if (last?.type !== "reported" && last?.type !== "verified") return [];
  const checks = last.type === "verified" ? last.checks.filter(({ passed }) => !passed) : [];
  return [
    ...(last.fault ? [last.fault] : []),
    ...checks.map(({ check, output }) => `Failed: ${check}\n${output}`.trimEnd()),
  ];
}

/** The run that made the story's worktree, and the runner that has it, once one has reported. */
export function worktreeOf(attempt: StoryAttempt): { runId: string; runner?: string } {
  const carried = lastEvent(attempt, "started").worktree;
  const runner = eventsOf(attempt, "reported").at(-1)?.runner ?? carried?.runner;
  return { runId: carried?.runId ?? attempt.events[0]?.runId ?? "", runner };
}
