import type { Run, Schemas } from "./index.ts";

// What to tell a person whose write was answered with someone else's result.

export function alreadyAnswered({ actions: [question] }: Schemas["Park"]): string {
  return `Already answered by ${question?.acknowledgedBy?.name ?? "someone else"}; yours was not recorded`;
}

/** Undefined if the run goes on with this note, or if the backend is too old to say. */
export function noteNotPassedOn({ resumedBy, resumeNote }: Run, note: string | undefined): string | undefined {
  if (!note || resumeNote === undefined || resumeNote === note.trim()) return undefined;
  const cause = resumedBy ? `Already resumed by ${resumedBy.name}` : "The run was not waiting";
  return `${cause}; your note was not passed on`;
}
