type RefusedField = { path: string; message: string; line?: number; column?: number };

export type RefusalKind =
  | "malformed"
  | "unauthenticated"
  | "forbidden"
  | "not_found"
  | "conflict"
  | "precondition_failed"
  | "too_large"
  | "invalid"
  | "bad_gateway";

/** A request that Consort declines, with a message meant for whoever made it. Nothing has been changed. */
export class Refusal extends Error {
  override readonly name = "Refusal";

  constructor(
    readonly kind: RefusalKind,
    message: string,
    readonly problems?: RefusedField[],
  ) {
    super(message);
  }
}

export function invalid(problems: RefusedField[]): Refusal {
  const [first] = problems;
  const lead = first?.path ? `${first.path}: ${first.message}` : (first?.message ?? "The request is not valid");
  return new Refusal("invalid", problems.length > 1 ? `${lead} (and ${problems.length - 1} more)` : lead, problems);
}

/** The value of a parse or a check, or a refusal that lists its problems. */
export function accepted<T>(result: { ok: true; value: T } | { ok: false; problems: RefusedField[] }): T {
  if (!result.ok) throw invalid(result.problems);
  return result.value;
}
