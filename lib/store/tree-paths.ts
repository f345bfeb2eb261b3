import { z } from "zod";

const MAX_PATH_LENGTH = 400;
const MAX_NAME_BYTES = 255;
/** Windows reads all of these as .git, and macOS ignores invisible characters in a name. */
const GIT_FOLDER = /^(\.git|git~1)[. ]*$/i;

/** Why a path can't name a file of the tree, if it can't. A tree must be safe to download onto any disk. */
export function pathProblem(path: string): string | undefined {
  if (path === "") return "must not be empty";
  if (path.length > MAX_PATH_LENGTH) return `must have at most ${MAX_PATH_LENGTH} characters`;
  if (/[\p{Cc}\p{Cs}\\:%]/u.test(path))
    return "must not hold a control character, a backslash, a colon or a percent sign";
  if (path.startsWith("/")) return "must be relative to the top of the tree";
  const names = path.split("/");
  if (names.some((name) => /^[. ]*$/.test(name))) return 'must stay inside the tree, with no "..", "." or empty part';
  if (names.some((name) => GIT_FOLDER.test(name.replace(/\p{Cf}/gu, "")))) return "must not lie in .git";
  const isLong = names.some((name) => Buffer.byteLength(name) > MAX_NAME_BYTES);
  return isLong ? `must have no part over ${MAX_NAME_BYTES} bytes` : undefined;
}

export const pathSchema = z.string().superRefine((path, context) => {
  const message = pathProblem(path);
  if (message) context.addIssue({ code: "custom", message });
});

/** Such as `a` and `a/b` for `a/b/c`. */
export function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}
