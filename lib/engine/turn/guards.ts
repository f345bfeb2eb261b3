import { needsApproval } from "../../protocol/approvals.ts";
import type { Guard } from "../../protocol/people-schema.ts";
import type { BoundTool, Dated } from "../../store/entries.ts";
import { type CallPosition, type Standing, standingOf } from "./request-plan.ts";

export type ToolUse = CallPosition & {
  source: Extract<BoundTool["source"], { connection: string }>;
  arguments: Record<string, unknown>;
  isApproved?: boolean;
  /** Set if a person replaced the arguments that were asked for. */
  isEdited?: boolean;
};

/** Every call of a connection's tool passes through here. It comes back as one to make only if it needs no approval, or has its own. */
export function checkApproval(
  use: ToolUse,
  guards: readonly Guard[] = [],
  entries: readonly Dated[],
): ToolUse | Standing {
  const tool = `${use.source.connection}/${use.source.tool}`;
  if (!needsApproval(guards, tool, use.arguments)) return use;
  const standing = standingOf(entries, use, () => ({ kind: "approval", tool, arguments: use.arguments }));
  if (!("answer" in standing) || standing.answer?.approved !== true) return standing;
  const approved = standing.answer.arguments ?? use.arguments;
  const isEdited = JSON.stringify(approved) !== JSON.stringify(use.arguments);
  // One approval covers one call, even of a tool that says it is safe to repeat.
  return { ...use, source: { ...use.source, repeatable: false }, arguments: approved, isApproved: true, isEdited };
}
