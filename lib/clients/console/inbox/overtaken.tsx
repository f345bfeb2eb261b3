import { type ReactNode, useEffect, useEffectEvent } from "react";
import { Link } from "react-router";
import { clip } from "../../../base/phrases.ts";
import { answerText } from "../../../protocol/answer-text.ts";
import { alreadyAnswered } from "../../client/overtaken.ts";
import { alreadyClosed } from "../../client/requests.ts";
import { isMissing } from "../api.ts";
import { type Me, useMe } from "../me.ts";
import { isUnanswered, markAnswered } from "../parts/idempotency.ts";
import { forget, keep, pageOf, useKeptForms, type Values } from "../parts/kept.ts";
import { Quoted } from "../parts/text.tsx";
import { Unsent } from "../parts/unsent.tsx";
import { fieldName } from "../protocol/inputs.ts";
import { requestForm, useRequest } from "./answering.ts";
import { type Park, parkForm, tickedIn, usePark } from "./confirmation.ts";
import type { Item } from "./items.ts";
import { sourceOf } from "./park.tsx";
import { askerOf } from "./request.tsx";

type Props = { onDone?(item: Item): void };

type KeptProps = Props & { id: string; typed: Values };

const LONGEST_QUESTION = 200;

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

/** Forgets a form once it turns out that its own request did the work. */
function useSettled(form: string, isOwn: boolean, then: () => unknown): void {
  const settle = useEffectEvent(() => {
    markAnswered(form);
    forget(form);
    then();
  });
  useEffect(() => {
    if (isOwn) settle();
  }, [isOwn]);
}

function KeptPark({ id, typed, onDone }: KeptProps): ReactNode {
  const form = parkForm(id);
  const { data: park, error } = usePark(id);
  const { data: me } = useMe();
  const isOwn = park !== undefined && isOwnWork(park, typed, me);
  useSettled(form, isOwn, () => park?.state === "confirmed" && onDone?.(park));

  if (isMissing(error)) {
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

/** All that was typed into a request's card, whichever kind it is. */
function typedInto({ arguments: edited, reason, text, ...others }: Values): string | undefined {
  const prefix = fieldName("");
  const fields = Object.entries(others).flatMap(([name, value]) =>
    name.startsWith(prefix) && value ? [`${name.slice(prefix.length)}: ${value}`] : [],
  );
  return [edited, reason, text, ...fields].filter(Boolean).join("\n") || undefined;
}

function KeptRequest({ id, typed, onDone }: KeptProps): ReactNode {
  const form = requestForm(id);
  const { data: request, error } = useRequest(id);
  const { data: me } = useMe();
  const isOwn = me !== undefined && request?.answeredBy?.id === me.id && JSON.stringify(request.answer) === typed.sent;
  useSettled(form, isOwn, () => request && onDone?.(request));

  const unsent = { text: typedInto(typed), onDismiss: () => forget(form) };
  if (isMissing(error)) return <Unsent reason="This request has been deleted; yours was not recorded" {...unsent} />;
  if (!request || !me || request.state === "open" || isOwn) return null;
  return (
    <Unsent reason={alreadyClosed(request)} {...unsent}>
      <span className="text">
        <Link to={pageOf(form)}>{askerOf(request)}</Link>:{" "}
        {request.tool ?? clip(request.question ?? "", LONGEST_QUESTION)}
      </span>
      <Quoted title="Their answer" text={(request.answer && answerText(request.answer)) ?? null} />
    </Unsent>
  );
}

const KINDS = [
  { prefix: parkForm(""), Kept: KeptPark },
  { prefix: requestForm(""), Kept: KeptRequest },
];

/** Watches each park and request that has something typed or ticked, since a closed one leaves the list with its form. */
export function Overtaken({ onDone }: Props): ReactNode {
  return [...useKeptForms()].map(([form, typed]) => {
    const kind = KINDS.find(({ prefix }) => form.startsWith(prefix));
    return kind && <kind.Kept key={form} id={form.slice(kind.prefix.length)} typed={typed} onDone={onDone} />;
  });
}
