import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Schemas } from "../api.ts";
import { useAddress } from "../parts/address.ts";
import { Status } from "../parts/badges.tsx";
import type { Backlog } from "./queries.ts";

/** Opens a story or a bundle in a dialog over the current view. */
export function StoryLink({ storyKey, children }: { storyKey: string; children?: ReactNode }): ReactNode {
  return <Link to={useAddress().with({ story: storyKey })}>{children ?? storyKey}</Link>;
}

export function storyPath(backlog: string, key: string): string {
  return `/backlogs/${backlog}?story=${encodeURIComponent(key)}`;
}

export function commitPath(backlog: string, id: string): string {
  return `/backlogs/${backlog}?view=commits&commit=${id}`;
}

/** A runner's commit goes by its id in git, which the API and the CLI also take. */
export function shortId({ id, git }: Pick<Schemas["Commit"], "id" | "git">): string {
  return (git?.commit ?? id).slice(0, 7);
}

export function parkPath(parkId: string): string {
  return `/inbox?park=${parkId}`;
}

/** Whether a story was deferred or escalated, with links to its park and its run. */
export function Marks({ backlog, storyKey }: { backlog: Backlog; storyKey: string }): ReactNode {
  const { aside, parkId, runId } = backlog.cards[storyKey] ?? {};
  return (
    <>
      {aside && <Status of={aside} />}
      {parkId && (
        <Link to={parkPath(parkId)} aria-label={`Park of ${storyKey}`}>
          Park
        </Link>
      )}
      {runId && (
        <Link to={`/runs/${runId}`} aria-label={`Run of ${storyKey}`}>
          Run
        </Link>
      )}
    </>
  );
}
