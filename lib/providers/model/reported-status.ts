import { z } from "zod";

const labelsSchema = z.object({ code: z.unknown(), status: z.unknown(), type: z.unknown() }).partial();

const payloadSchema = z.union([
  z.object({ validationException: z.object({}) }).transform(() => [400]),
  z
    .union([z.object({ error: labelsSchema }).transform((body) => body.error), labelsSchema])
    .transform(({ code, status, type }) => [code, status, type]),
]);

/** Order matters: some servers give every error the type `invalid_request_error`, whatever its code. */
const STATUS_OF_LABEL: [RegExp, number][] = [
  [/rate_?limit|overloaded|server_error|timeout/i, 503],
  [/authentication_?error|permission_?error/i, 401],
  [/invalid_request|bad_?request|validationException|not_found|request_too_large|context_length|content_filter/i, 400],
];

/** The HTTP status equivalent to an error sent with a 200, if its code or type makes that clear. */
export function reportedStatus(payload: unknown): number | undefined {
  const labels = (payloadSchema.safeParse(payload).data ?? []).flatMap((label) =>
    typeof label === "string" || typeof label === "number" ? [String(label)] : [],
  );
  const status = labels.find((label) => /^[45]\d\d$/.test(label));
  if (status !== undefined) return Number(status);
  return STATUS_OF_LABEL.find(([pattern]) => labels.some((label) => pattern.test(label)))?.[1];
}
