/** What a request does for itself. Anything more is done in the background. */
export const IN_REQUEST = {
  results: 1000,
  sweeps: 25,
  /** Of results that were measured elsewhere. */
  batches: 25,
  measuringMs: 5000,
  /** For the background's answer. It leaves a request time to wait twice. */
  waitSeconds: 6,
};
