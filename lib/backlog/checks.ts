import { matchWithin } from "../base/match.ts";
import type { Check } from "../store/checks.ts";
import type { CheckResult } from "../store/stories.ts";

/** A regular expression can take exponential time on some texts. */
const MATCH_MS = 1000;

/** The files that checks look at. */
export type Files = { exists(path: string): Promise<boolean>; read(path: string): Promise<string | undefined> };

export function describeCheck({ exists, matches, command }: Check): string {
  if (matches) return `${matches.path} matches /${matches.pattern}/`;
  return exists === undefined ? `the command ${command} succeeds` : `${exists} exists`;
}

async function matchProblem(pattern: string, text: string): Promise<string | undefined> {
  const isMatch = await matchWithin(MATCH_MS, pattern, text);
  if (isMatch === undefined) return "The pattern took over a second to match, and was stopped.";
  return isMatch ? undefined : "The pattern matches nowhere in the file.";
}

async function problemOf({ exists, matches }: Check, files: Files): Promise<string | undefined> {
  if (exists !== undefined) return (await files.exists(exists)) ? undefined : "There is no such file or folder.";
  if (!matches) throw new Error("A command is no check of files");
  const text = await files.read(matches.path);
  return text === undefined ? "There is no such file." : matchProblem(matches.pattern, text);
}

/** An `exists` or a `matches` check. */
export async function checkFiles(check: Check, files: Files): Promise<CheckResult> {
  const problem = await problemOf(check, files);
  return { check: describeCheck(check), passed: problem === undefined, output: problem ?? "" };
}
