import type { Story } from "../../../backlog/schema.ts";

export type Status = Story["status"];

const STATUSES = new Map<string, Status>([
  ["backlog", "backlog"],
  ["draft", "backlog"],
  ["drafted", "ready_for_dev"],
  ["contexted", "ready_for_dev"],
  ["ready-for-dev", "ready_for_dev"],
  ["in-progress", "in_progress"],
  ["review", "review"],
  ["in-review", "review"],
  ["ready-for-review", "review"],
  ["awaiting-operator", "awaiting_operator"],
  ["done", "done"],
  ["complete", "done"],
  ["completed", "done"],
]);

export function statusOf(written: string): Status | undefined {
  const words = written.trim().toLowerCase();
  return STATUSES.get(words.replace(/[\s_\p{Pd}]+/gu, "-"));
}
