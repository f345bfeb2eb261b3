import { type ReactNode, useSyncExternalStore } from "react";
import { type Draft, writerOf } from "../../client/drafts.ts";
import { isActive, type Run } from "../api.ts";
import { Scripted } from "../parts/badges.tsx";
import { counted } from "../parts/quantities.tsx";
import type { DraftStore } from "./following.ts";

// No draft is in a live region, where a screen reader would announce every word. The run's status is in one.

const MOST_SHOWN = 4;

type Props = { run: Run; drafts: DraftStore };

/** A child run's are among its root's, under the turn that runs it. */
function useDrafts({ run, drafts }: Props): Draft[] {
  const all = useSyncExternalStore(drafts.subscribe, drafts.read);
  const prefix = `${run.id}~`.split("~").slice(1).join("/");
  return all
    .filter(({ turn }) => isActive(run) && turn.startsWith(prefix))
    .map((draft) => ({ ...draft, turn: draft.turn.slice(prefix.length) }));
}

function Drafts({ of }: { of: Draft[] }): ReactNode {
  return (
    <>
      {of.slice(0, MOST_SHOWN).map(({ turn, text, scripted }) => (
        <div key={turn} className="stack tight draft">
          <div className="row">
            <span className="run-caption">Draft of {writerOf(turn)}</span>
            <Scripted when={scripted} />
          </div>
          <div className="text">{text}</div>
        </div>
      ))}
      {of.length > MOST_SHOWN && <p className="muted">And {counted(of.length - MOST_SHOWN, "more draft")}.</p>}
    </>
  );
}

export function BeingWritten(props: Props): ReactNode {
  const drafts = useDrafts(props);
  return (
    drafts.length > 0 && (
      <section className="card stack run-drafts" aria-label="Being written">
        <h2>Being written</h2>
        <Drafts of={drafts} />
      </section>
    )
  );
}

/** Leaves out what the team's members write to each other. */
export function AnswerDrafts(props: Props): ReactNode {
  return <Drafts of={useDrafts(props).filter(({ isAnswer }) => isAnswer)} />;
}
