import { z } from "zod";
import { expectedKind, issueMessage } from "./issue-messages.ts";
import { isTooDeep, TOO_DEEP } from "./json.ts";
import { advice, clip, quote } from "./phrases.ts";

export const problemSchema = z
  .object({
    path: z.string().describe("Where the fault is, such as `nodes.reporter.prompt`; empty for the whole document"),
    message: z.string().describe("What is wrong there"),
    offset: z.int().optional().describe("Where in the string at `path`, in UTF-16 units from 0, as for a reference"),
    line: z.int().optional().describe("Line in the submitted text, from 1"),
    column: z.int().optional().describe("Column in the submitted text, from 1"),
  })
  .meta({ id: "Fault" });

export type Problem = z.infer<typeof problemSchema>;
export type Parsed<T> = { ok: true; value: T } | { ok: false; problems: Problem[] };

type Issue = z.core.$ZodIssue;
type Path = readonly PropertyKey[];

export const MAX_PROBLEMS = 100;

const NOT_FINITE = "must be a finite number";

/** Reads lazy sources only up to `MAX_PROBLEMS`, which bounds the work that a hostile document can cause. */
export function collect(...sources: Iterable<Problem>[]): Problem[] {
  const problems: Problem[] = [];
  for (const source of sources) {
    for (const problem of source) {
      if (problems.length === MAX_PROBLEMS) {
        return [...problems, { path: "", message: `has more problems than the ${MAX_PROBLEMS} listed` }];
      }
      problems.push(problem);
    }
  }
  return problems;
}

export function pathOf(...segments: Path): string {
  return segments.map((segment) => clip(String(segment))).join(".");
}

export function lineOf({ path, message }: Problem): string {
  return path === "" ? message : `${path}: ${message}`;
}

/** Parses untrusted data with any schema, and describes each problem in terms that its author can act on. */
export function parseWith<T>(schema: z.ZodType<T>, value: unknown): Parsed<T> {
  if (isTooDeep(value)) return { ok: false, problems: [{ path: "", message: TOO_DEEP }] };
  try {
    const result = schema.safeParse(value, { error: formatIssue });
    const problems = collect(withoutRepeats(unstorable(value, []), explain(result.error?.issues ?? [], [])));
    return result.success && problems.length === 0 ? { ok: true, value: result.data } : { ok: false, problems };
  } catch (error) {
    // zod passes issues as call arguments, which overflows the stack at about 100,000 of them.
    if (!(error instanceof RangeError)) throw error;
    return { ok: false, problems: [{ path: "", message: "has too many problems to list" }] };
  }
}

/** A finished zod issue has no schema, so the allowed keys are saved here, under its array of unknown keys. */
const allowedKeys = new WeakMap<readonly string[], string[]>();

function formatIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "unrecognized_keys" && issue.inst instanceof z.ZodObject) {
    allowedKeys.set(issue.keys, Object.keys(issue.inst.shape));
  }
  return issueMessage(issue);
}

/** Values that storing would silently change: zod drops `__proto__`, and JSON writes Infinity as null. */
function* unstorable(value: unknown, path: Path): Generator<Problem> {
  if (typeof value === "number" && !Number.isFinite(value)) {
    yield { path: pathOf(...path), message: NOT_FINITE };
  }
  if (typeof value !== "object" || value === null) return;
  for (const [key, child] of Object.entries(value)) {
    if (key === "__proto__") yield { path: pathOf(...path, key), message: '"__proto__" cannot be used as a key' };
    else if (typeof child !== "string" && !Number.isFinite(child)) yield* unstorable(child, [...path, key]);
  }
}

function* explain(issues: readonly Issue[], parent: Path): Generator<Problem> {
  for (const issue of issues) {
    const path = [...parent, ...issue.path];
    if (issue.code === "unrecognized_keys") yield* explainUnknownKeys(issue.keys, path);
    else if (issue.code === "invalid_key") yield* explain(issue.issues, path);
    else if (issue.code === "invalid_union" && issue.errors.length > 0) yield* explainUnion(issue, path);
    else yield { path: pathOf(...path), message: isNotFinite(issue) ? NOT_FINITE : issue.message };
  }
}

/** `unstorable` and zod both report an Infinity. zod's report is still needed for text that it coerces to NaN. */
function* withoutRepeats(...sources: Iterable<Problem>[]): Generator<Problem> {
  const notFinite = new Set<string>();
  for (const source of sources) {
    for (const problem of source) {
      if (problem.message !== NOT_FINITE || !notFinite.has(problem.path)) yield problem;
      if (problem.message === NOT_FINITE) notFinite.add(problem.path);
    }
  }
}

function isNotFinite(issue: Issue): boolean {
  return issue.code === "invalid_type" && "received" in issue && /Infinity|NaN/.test(String(issue.received));
}

function* explainUnknownKeys(keys: readonly string[], path: Path): Generator<Problem> {
  const allowed = allowedKeys.get(keys);
  for (const key of keys) {
    if (key === "__proto__") continue;
    const hint = allowed ? `; ${advice(key, allowed, "keys")}` : "";
    yield { path: pathOf(...path, key), message: `unknown key ${quote(key)}${hint}` };
  }
}

/** Reports on the likeliest union member: one with nested problems, else a size problem, else the right type. */
function* explainUnion(union: z.core.$ZodIssueInvalidUnion, path: Path): Generator<Problem> {
  const isInner = (issue: Issue): boolean => issue.path.length > 0 || issue.code === "unrecognized_keys";
  const forms: Issue[][] = union.errors.toSorted((a, b) => a.length - b.length);
  const meant =
    forms.find((issues) => issues.some(isInner)) ??
    forms.find((issues) => issues.every(({ code }) => code === "too_big" || code === "too_small")) ??
    forms.find((issues) => issues.every((issue) => issue.code !== "invalid_type"));
  if (meant) return yield* explain(meant, path);

  const kinds = forms.flat().flatMap((issue) => (issue.code === "invalid_type" ? [expectedKind(issue.expected)] : []));
  const isMissing = union.message === "is required";
  yield { path: pathOf(...path), message: isMissing ? union.message : `must be ${[...new Set(kinds)].join(" or ")}` };
}
