import { lineOf, type Problem } from "../../base/problem.ts";

// All the text that this layer gives a model when a tool's own output is missing or can't be passed on.

export function notRun(cause: string): string {
  return `The tool was not run. ${cause}`;
}

export function outcomeUnknown(cause: string): string {
  return `The outcome of this call is unknown: the tool may or may not have run. ${cause}`;
}

export function tooLarge(megabytes: number): string {
  return `The tool ran, but its result is over ${megabytes} MB and was dropped. Ask for less.`;
}

export function binaryPart(kind: string, mimeType: string | undefined): string {
  return `[${kind}${mimeType ? ` (${mimeType})` : ""} left out: only text is passed on]`;
}

export function resourceLink(name: string, uri: string): string {
  return `[Link to ${name}: ${uri}]`;
}

// Causes of errors. The server failures are also shown to users when a server's tools can't be listed.

export const FUNCTION_NOT_ALLOWED = "Its function is not among the stack's toolFunctions.";

export const BROKE_OFF = "The tool server's reply broke off.";

export const SESSION_LOST =
  "The session with the tool server was lost, and a new one has begun. Any state from earlier calls, such as an open page, is gone: set it up again if you need it.";

export function noSuchTool(name: string): string {
  return `The connection has no tool named ${JSON.stringify(name)}.`;
}

export function badArguments(problems: Problem[]): string {
  return `Its arguments are not valid: ${problems.map(lineOf).join("; ")}`;
}

export function noAnswer(seconds: number): string {
  return `No answer came within ${seconds} s.`;
}

export function connectionFailed(detail: string): string {
  return `The connection failed: ${detail}`;
}

export function serverAnswered(status: number, body: string): string {
  return `The tool server answered ${status}${body.trim() === "" ? "." : `: ${body.trim()}`}`;
}

export function serverError(code: number, message: string): string {
  return `The tool server reported error ${code}: ${message}`;
}

export function redirected(target: string | null): string {
  return `The tool server redirected to ${target ?? "another address"}. No redirect is followed: correct baseUrl.`;
}

export function notUnderstood(detail: string): string {
  return `The tool server's reply was not understood: ${detail}`;
}

export function sentTooMuch(megabytes: number): string {
  return `The tool server sent more than ${megabytes} MB.`;
}

export function listTooLong(limit: number, unit: "tools" | "pages"): string {
  return `The tool server's list has more than ${limit} ${unit}.`;
}

export function notStarted(reason: string): string {
  return `The program could not be started: ${reason}.`;
}

export function programEnded(how: string, stderr: string): string {
  return `The program ${how}.${stderr && ` It last wrote: ${stderr}`}`;
}

export function notLoaded(error: string): string {
  return `The local handler could not be loaded. ${error}`;
}

export function noToken(reason: string): string {
  return `The OAuth server gave no token. ${reason}`;
}
