import type { z } from "zod";
import { isObject } from "./json.ts";
import { kindOf, list, nearest, quote } from "./phrases.ts";

const KINDS = new Map([
  ["int", "a whole number"],
  ["boolean", "true or false"],
  ["array", "a list"],
  ["tuple", "a list"],
  ["object", "an object"],
  ["record", "an object"],
]);

const ONLY_THE_CLI_READS = "must be a string; only the CLI reads { file }, and only for a protocol's prompts";

export function expectedKind(expected: string): string {
  return KINDS.get(expected) ?? `a ${expected}`;
}

/** Plain English for a zod issue. It never repeats the offending value, which may be huge or a secret. */
export function issueMessage(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      if (issue.input === undefined) return "is required";
      if (issue.expected === "string" && isObject(issue.input) && "file" in issue.input) return ONLY_THE_CLI_READS;
      return `must be ${expectedKind(issue.expected)}, not ${kindOf(issue.input)}`;
    case "invalid_value":
      return choiceMessage(issue.input, issue.values);
    case "too_small":
      return boundMessage(issue.inclusive === false ? "more than" : "at least", issue.minimum, issue.origin);
    case "too_big":
      return boundMessage(issue.inclusive === false ? "less than" : "at most", issue.maximum, issue.origin);
    case "invalid_format":
      return issue.format === "regex" ? `must match ${issue.pattern}` : `must be a valid ${issue.format}`;
    case "not_multiple_of":
      return `must be a multiple of ${issue.divisor}`;
    case "invalid_union":
      if (Array.isArray(issue.options)) return choiceMessage(tagOf(issue), issue.options);
      return issue.input === undefined ? "is required" : "fits none of the accepted forms";
    default:
      return undefined;
  }
}

function tagOf({ input, discriminator }: z.core.$ZodRawIssue): unknown {
  return typeof discriminator === "string" ? Reflect.get(Object(input), discriminator) : undefined;
}

function choiceMessage(input: unknown, allowed: readonly unknown[]): string {
  const choices = allowed.filter((choice) => choice !== undefined).map(String);
  const rule = choices.length === 1 ? `must be ${list(choices)}` : `must be one of ${list(choices)}`;
  if (input === undefined) return `is required, and ${rule}`;
  const guess = typeof input === "string" && choices.length > 1 ? nearest(input, choices) : undefined;
  return guess === undefined ? rule : `${rule}; did you mean ${quote(guess)}?`;
}

function boundMessage(relation: string, bound: number | bigint, origin: string): string {
  if (origin !== "string" && origin !== "array") return `must be ${relation} ${bound}`;
  if (relation === "at least" && bound === 1) return "must not be empty";
  return `must have ${relation} ${bound} ${origin === "string" ? "character" : "item"}${bound === 1 ? "" : "s"}`;
}
