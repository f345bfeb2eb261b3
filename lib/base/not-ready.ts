/** The answer waits on work that goes on in the background. Nothing has been changed, so the caller can ask again. */
export class NotReadyError extends Error {
  override readonly name = "NotReadyError";
  readonly retryAfterSeconds = 1;
}
