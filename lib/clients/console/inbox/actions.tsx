import { type ReactNode, type SyntheticEvent, useState } from "react";
import { counted, When } from "../parts/quantities.tsx";
import { Failure } from "../parts/states.tsx";
import { type FormProps, type Park, useConfirmation } from "./confirmation.ts";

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
  const { actions, state, story, reverification } = props.park;
  const confirm = useConfirmation(props);
  const [ticked, setTicked] = useState<number[]>([]);
  const [reverify, setReverify] = useState(false);
  const fresh = ticked.filter((index) => !actions[index]?.acknowledged);

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    confirm.mutate({ actions: fresh, reverify });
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
              disabled={action.acknowledged}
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
            <button type="submit" className="primary" disabled={fresh.length === 0 || confirm.isPending}>
              {fresh.length > 0 ? `Confirm ${counted(fresh.length, "action")}` : "Confirm"}
            </button>
            {story && (
              <label className="row">
                <input type="checkbox" checked={reverify} onChange={({ target }) => setReverify(target.checked)} />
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
