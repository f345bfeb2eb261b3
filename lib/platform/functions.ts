/** Each Lambda and its timeout in seconds. Local mode gives its handlers the same. */
export const TIMEOUT_SECONDS = {
  api: 29,
  // Inside the 15 minutes for which API Gateway streams a response.
  stream: 850,
  turn: 900,
  gate: 900,
  data: 900,
  finish: 60,
  housekeeping: 55,
  dispatch: 60,
  tick: 60,
  deliver: 30,
} as const;

export type FunctionName = keyof typeof TIMEOUT_SECONDS;

/** How often SQS hands a function a message that keeps failing. */
export const MAX_DELIVERIES = 5;
