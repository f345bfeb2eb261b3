import type { RunPlatform } from "../lib/engine/run/kind.ts";
import { protocolKind } from "../lib/engine/run/protocol-kind.ts";
import type { Platform } from "../lib/platform/platform.ts";

/** Backlogs and sweeps are loaded on first use, so that a protocol's first turn doesn't wait for them. */
export function withRunKinds(platform: Platform): RunPlatform {
  return {
    ...platform,
    kindOf: async (run) => (run.backlog ? (await import("../lib/backlog/kind.ts")).backlogKind : protocolKind),
    observerOf: async (run) => run.sweep && (await import("../lib/experiment/sweep/observer.ts")).sweepObserver,
  };
}
