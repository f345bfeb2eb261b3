import { withTimeout } from "../../base/http/abort.ts";
import { noAnswer } from "./wording.ts";

export class TimedOut extends Error {
  constructor(seconds: number) {
    super(noAnswer(seconds));
  }
}

export function withDeadline<T>(
  seconds: number,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  return withTimeout(seconds * 1000, new TimedOut(seconds), signal, work);
}
