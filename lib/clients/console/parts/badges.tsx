import type { ReactNode } from "react";

export type Tone = "good" | "bad" | "warn" | "busy" | "plain";

const TONES = new Map<string, Tone>([
  ["completed", "good"],
  ["done", "good"],
  ["confirmed", "good"],
  ["failed", "bad"],
  ["rejected", "bad"],
  ["deferred", "bad"],
  ["paused", "warn"],
  ["escalated", "warn"],
  ["limit_reached", "warn"],
  ["awaiting_operator", "warn"],
  ["running", "busy"],
  ["in_progress", "busy"],
  ["review", "busy"],
]);

export function toneOf(status: string): Tone {
  return TONES.get(status) ?? "plain";
}

export function Badge({ tone = "plain", children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}

export function Status({ of }: { of: string }): ReactNode {
  return <Badge tone={toneOf(of)}>{of.replaceAll("_", " ")}</Badge>;
}

/** Shown wherever the replies came from a scripted connection and not a model. */
export function Scripted({ when }: { when: boolean }): ReactNode {
  return when && <Badge tone="warn">scripted, not a model</Badge>;
}
