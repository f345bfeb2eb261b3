import { type ReactNode, useEffect, useEffectEvent } from "react";
import { Link } from "react-router";
import { alreadyAnswered } from "../../client/overtaken.ts";
import { ApiError } from "../api.ts";
import { type Me, useMe } from "../me.ts";
import { isUnanswered, markAnswered } from "../parts/idempotency.ts";
import { forget, keep, pageOf, useKeptForms, type Values } from "../parts/kept.ts";
import { Quoted } from "../parts/text.tsx";
import { Unsent } from "../parts/unsent.tsx";
import { type FormProps, type Park, parkForm, tickedIn, usePark } from "./confirmation.ts";
import { sourceOf } from "./park.tsx";

type Props = Pick<FormProps, "onConfirmed">;

/** The actions that this form would confirm, and that have been confirmed since. */
function takenActions(park: Park, typed: Values): Park["actions"] {
  const wanted = park.kind === "decision" ? [0] : tickedIn(typed);
  return park.actions.filter(({ acknowledged }, index) => acknowledged && wanted.includes(index));
}

/** Whether that was done by this tab's own request, whose reply was lost. */
function isOwnWork(park: Park, typed: Values, me: Me | undefined): boolean {
  const taken = takenActions(park, typed);
  const isMine = taken.length > 0 && taken.every(({ acknowledgedBy }) => acknowledgedBy?.id === me?.id);
  return isMine && park.answer === typed.answer?.trim() && isUnanswered(parkForm(park.id));
}

function KeptPark({ id, typed, onConfirmed }: Props & { id: string; typed: Values }): ReactNode {
  const form = parkForm(id);
  const { data: park, error } = usePark(id);
  const { data: me } = useMe();
  const isOwn = park !== undefined && isOwnWork(park, typed, me);
  const settle = useEffectEvent(() => {
    markAnswered(form);
    forget(form);
    if (park?.state === "confirmed") onConfirmed(park);
  });
  useEffect(() => {
    if (isOwn) settle();
  }, [isOwn]);

  if (error instanceof ApiError && error.problem.status === 404) {
    return (
      <Unsent
        reason="This park has been deleted; yours was not recorded"
        text={typed.answer}
        onDismiss={() => forget(form)}
      />
    );
  }
  const [taken] = park ? takenActions(park, typed) : [];
  if (!park || !taken || isOwn) return null;
  const stillOwed = tickedIn(typed).filter((index) => !park.actions[index]?.acknowledged);
  const dismiss = (): void => (stillOwed.length > 0 ? keep(form, { ticked: stillOwed.join() }) : forget(form));
  return (
    <Unsent reason={alreadyAnswered(park, taken)} text={typed.answer} onDismiss={dismiss}>
      <span className="text">
        <Link to={pageOf(form)}>{sourceOf(park)}</Link>: {taken.text}
      </span>
      <Quoted title="Their answer" text={park.answer ?? null} />
    </Unsent>
  );
}

/** Watches each park that has something typed or ticked, since a confirmed park leaves the list with its form. */
export function Overtaken({ onConfirmed }: Props): ReactNode {
  const prefix = parkForm("");
  return [...useKeptForms()]
    .filter(([form]) => form.startsWith(prefix))
    .map(([form, typed]) => (
      <KeptPark key={form} id={form.slice(prefix.length)} typed={typed} onConfirmed={onConfirmed} />
    ));
}
