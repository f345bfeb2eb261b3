import { z } from "zod";

const labelsSchema = z.object({ code: z.unknown(), status: z.unknown(), type: z.unknown() }).partial();

const reportSchema = z.union([
  z.object({ validationException: z.object({}) }).transform(() => [400]),
  z
    .union([z.object({ error: labelsSchema }).transform((body) => body.error), labelsSchema])
    .transform(({ code, status, type }) => [code, status, type]),
]);

/** In order: some servers give every error the type `invalid_request_error`, whatever its code. */
const STATUS_OF_LABEL: [RegExp, number][] = [
  [/rate_?limit|overloaded|server_error|timeout/i, 503],
  [/authentication_?error|permission_?error/i, 401],
  [/invalid_request|bad_?request|validationException|not_found|request_too_large|context_length|content_filter/i, 400],
];

/** The HTTP status that an error sent under a 200 stands for, if its code or its type plainly says. */
export function reportedStatus(report: unknown): number | undefined {
  const labels = (reportSchema.safeParse(report).data ?? []).flatMap((label) =>
    typeof label === "string" || typeof label === "number" ? [String(label)] : [],
  );
  const status = labels.find((label) => /^[45]\d\d$/.test(label));
  if (status !== undefined) return Number(status);
  return STATUS_OF_LABEL.find(([pattern]) => labels.some((label) => pattern.test(label)))?.[1];
}
