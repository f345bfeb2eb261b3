import type { ReactNode, SyntheticEvent } from "react";
import { useLack } from "../me.ts";
import { Action } from "../parts/action.tsx";
import { keep, useKept } from "../parts/kept.ts";
import { counted, When } from "../parts/quantities.tsx";
import { Failure } from "../parts/states.tsx";
import { type FormProps, type Park, parkForm, tickedIn, useConfirmation } from "./confirmation.ts";

export function Acknowledged({ action }: { action: Park["actions"][number] }): ReactNode {
  const { acknowledgedBy, acknowledgedAt } = action;
  if (!acknowledgedBy || !acknowledgedAt) return null;
  return (
    <span className="muted caption">
      Confirmed by {acknowledgedBy.name}, <When at={acknowledgedAt} />
    </span>
  );
}

function Reverification({ state, failure }: NonNullable<Park["reverification"]>): ReactNode {
  return (
    <p role="status" className={`notice text ${state === "pending" ? "busy" : "bad"}`}>
      {state === "pending" ? "Waiting for a runner to run the story's checks." : (failure ?? "A check failed.")}
    </p>
  );
}

/** Ticking a box sends nothing until the form is submitted, since an acknowledgement can't be undone. */
export function Actions(props: FormProps): ReactNode {
  const { id, actions, state, story, reverification } = props.park;
  const confirm = useConfirmation(props);
  const isLocked = useLack("operator") !== undefined;
  const form = parkForm(id);
  const typed = useKept(form);
  const ticked = tickedIn(typed);
  const setTicked = (indexes: number[]): void => keep(form, { ticked: indexes.join() || undefined });
  // Kept with the ticks, so that a reload can't leave them to be confirmed unchecked.
  const reverify = typed.reverify ? typed.reverify === "true" : Boolean(reverification);
  const fresh = ticked.filter((index) => !actions[index]?.acknowledged);

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    void confirm.send({ actions: fresh, reverify });
  }

  return (
    <form className="stack snug" onSubmit={submit}>
      <fieldset className="choices">
        <legend>Owed</legend>
        {[...actions.entries()].map(([index, action]) => (
          <label key={index}>
            <input
              type="checkbox"
              checked={action.acknowledged || ticked.includes(index)}
              disabled={action.acknowledged || isLocked}
              onChange={({ target }) =>
                setTicked(target.checked ? [...ticked, index] : ticked.filter((other) => other !== index))
              }
            />
            <span className="text">{action.text}</span>
            <Acknowledged action={action} />
          </label>
        ))}
      </fieldset>
      {state === "open" && (
        <>
          {reverification && <Reverification {...reverification} />}
          {confirm.error && <Failure error={confirm.error} />}
          <div className="row">
            <Action
              type="submit"
              className="primary"
              needs={["operator"]}
              unless={fresh.length === 0 && "Tick an action first."}
              isBusy={confirm.isPending}
            >
              {fresh.length > 0 ? `Confirm ${counted(fresh.length, "action")}` : "Confirm"}
            </Action>
            {story && (
              <label className="row">
                <input
                  type="checkbox"
                  checked={reverify}
                  disabled={isLocked}
                  onChange={({ target }) => keep(form, { reverify: String(target.checked) })}
                />
                Run the story's checks first
              </label>
            )}
          </div>
          <p className="muted caption">Tick what you have done. Confirming can't be undone.</p>
        </>
      )}
    </form>
  );
}
