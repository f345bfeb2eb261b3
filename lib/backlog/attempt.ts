import type { Body } from "../store/body.ts";
import type { Finish } from "../store/finish.ts";
import type { StoryAttempt, StoryEvent, StoryEventOf, StoryRole } from "../store/stories.ts";

// What can be read off a pass.

function isOfType<Type extends StoryEvent["type"]>(event: StoryEvent, type: Type): event is StoryEventOf<Type> {
  return event.type === type;
}

export function eventsOf<Type extends StoryEvent["type"]>({ events }: StoryAttempt, type: Type): StoryEventOf<Type>[] {
  return events.flatMap((event: StoryEvent) => (isOfType(event, type) ? [event] : []));
}

export function lastEvent<Type extends StoryEvent["type"]>(pass: StoryAttempt, type: Type): StoryEventOf<Type> {
  const event = eventsOf(pass, type).at(-1);
  if (!event) throw new Error(`The journal of ${pass.key} has no ${type} where one must be`);
  return event;
}

export function turnsOf(pass: StoryAttempt, role: StoryRole): number {
  return eventsOf(pass, "reported").filter((report) => report.role === role).length;
}

export function draftOf(pass: StoryAttempt): Body {
  return (eventsOf(pass, "reported").at(-1) ?? lastEvent(pass, "started")).draft;
}

/** The latest that an agent said of the work. */
export function claimOf(pass: StoryAttempt, role?: StoryRole): Finish | undefined {
  return eventsOf(pass, "reported").findLast((report) => report.finish && (role ?? report.role) === report.role)
    ?.finish;
}

export function workedMsOf(pass: StoryAttempt): number {
  return eventsOf(pass, "reported").reduce((sum, report) => sum + report.workedMs, 0);
}

export function deferredIn(pass: StoryAttempt): string[] {
  return eventsOf(pass, "reported").flatMap((report) => report.finish?.deferred ?? []);
}

/** Why the last turn or its verification came to nothing; empty if they didn't. */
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
export function worktreeOf(pass: StoryAttempt): { runId: string; runner?: string } {
  const carried = lastEvent(pass, "started").worktree;
  const runner = eventsOf(pass, "reported").at(-1)?.runner ?? carried?.runner;
  return { runId: carried?.runId ?? pass.events[0]?.runId ?? "", runner };
}
