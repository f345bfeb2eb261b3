import type { Run, Schemas } from "./index.ts";

// What to tell a person whose write was answered with someone else's result.

export function alreadyAnswered({ kind, actions }: Schemas["Park"], action = actions[0]): string {
  const verb = kind === "decision" ? "answered" : "confirmed";
  return `Already ${verb} by ${action?.acknowledgedBy?.name ?? "someone else"}; yours was not recorded`;
}

/** Undefined if the run goes on with this note, or if the backend is too old to say. */
export function noteNotPassedOn({ resumedBy, resumeNote }: Run, note: string | undefined): string | undefined {
  if (!note || resumeNote === undefined || resumeNote === note.trim()) return undefined;
  const cause = resumedBy ? `Already resumed by ${resumedBy.name}` : "The run was not waiting";
  return `${cause}; your note was not passed on`;
}

export function tooLateToCancel(subject: "run" | "sweep", status: string): string {
  return `The ${subject} had already ended (${status.replaceAll("_", " ")}), so nothing was cancelled`;
}
