import { z } from "zod";
import type { Precondition } from "../../lib/base/precondition.ts";
import { parseWith } from "../../lib/base/problem.ts";
import { accepted } from "../../lib/base/refusal.ts";

export const preconditionHeadersSchema = z.object({
  "If-Match": z
    .string()
    .max(2000)
    .regex(/^(\*|(W\/)?"[^"]*"( *, *(W\/)?"[^"]*")*)$/, "must be an ETag as it was given, with its quotes")
    .optional()
    .describe("The `ETag` that was read. If someone has changed the resource since, the answer is a 412"),
  "If-None-Match": z.literal("*").optional().describe("If the resource exists, the answer is a 412"),
});

export function readPrecondition(headers: Record<string, string | undefined>): Precondition {
  const given = { "If-Match": headers["if-match"], "If-None-Match": headers["if-none-match"] };
  const { "If-Match": tags, "If-None-Match": ifNoneMatch } = accepted(parseWith(preconditionHeadersSchema, given));
  return { ifMatch: tags === "*" ? tags : tags?.split(/ *, */), ifNoneMatch };
}
