import type { FakeCall } from "./fake-provider/index.ts";
import { numbered, supervised } from "./protocols.ts";

/** At the fake connection's prices, a dollar a million in and two out, each call costs this much. */
export const CALL_USD = 0.0201;
export const DEAR_REPLY = { text: "ok", usage: { input: 100, output: 10_000 } };

/** 100 workers with money for about ten calls. */
export const OVERSTAFFED = {
  ...supervised(numbered(100), { boss: { prompt: "Go." } }),
  settings: { maxTokens: 10_000 },
  supervisor: { maxConcurrency: 40 },
  limits: { costUsd: 0.22 },
};

/** The provider's own bill: every request that reached it, answered or not. */
export function billed(calls: FakeCall[]): number {
  return calls.length * CALL_USD;
}
