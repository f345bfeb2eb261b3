/** Each Lambda and its timeout in seconds. Local mode gives its handlers the same. */
export const TIMEOUT_SECONDS = {
  api: 29,
  turn: 900,
  gate: 900,
  data: 900,
  finish: 60,
  housekeeping: 55,
  dispatch: 60,
  tick: 60,
} as const;

export type FunctionName = keyof typeof TIMEOUT_SECONDS;

/** How often the dispatch function is handed a message that keeps failing. */
export const MAX_DELIVERIES = 5;
