import type { ReactNode, SyntheticEvent } from "react";
import { useLack } from "../me.ts";
import { Action } from "../parts/action.tsx";
import { forget, keep, useKept } from "../parts/kept.ts";
import { Failure } from "../parts/states.tsx";
import { Text } from "../parts/text.tsx";
import { Acknowledged } from "./actions.tsx";
import { type FormProps, parkForm, useConfirmation } from "./confirmation.ts";

/** A chosen option goes at the start of the answer, in place of the last one and before whatever was typed. */
export function Decision(props: FormProps): ReactNode {
  const {
    id,
    actions: [question],
    options = [],
    state,
    answer: given,
  } = props.park;
  const confirm = useConfirmation(props);
  const isLocked = useLack("operator") !== undefined;
  const form = parkForm(id);
  const { answer = "", choice = "" } = useKept(form);
  const chosen = answer.startsWith(choice) ? choice : "";

  function choose(option: string): void {
    const typed = answer.slice(chosen.length);
    keep(form, { choice: option, answer: chosen || !typed ? option + typed : `${option}\n${typed}` });
  }

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    void confirm.send({ answer });
  }

  if (state === "confirmed") {
    return (
      <div className="stack tight">
        <strong className="text">{question?.text}</strong>
        <Text>{given ?? ""}</Text>
        {question && <Acknowledged action={question} />}
      </div>
    );
  }
  return (
    <form className="stack snug" onSubmit={submit}>
      <fieldset className="choices">
        <legend className="text">{question?.text}</legend>
        {[...new Set(options)].map((option) => (
          <label key={option}>
            <input
              type="radio"
              name={id}
              checked={chosen === option}
              disabled={isLocked}
              onChange={() => choose(option)}
            />
            <span className="text">{option}</span>
          </label>
        ))}
      </fieldset>
      <label className="field">
        <span className="muted">Your answer, which the next triage reads</span>
        <textarea
          rows={2}
          value={answer}
          disabled={isLocked}
          onChange={({ target }) => (target.value ? keep(form, { answer: target.value }) : forget(form))}
        />
      </label>
      {confirm.error && <Failure error={confirm.error} />}
      <Action
        type="submit"
        className="primary more"
        needs={["operator"]}
        unless={!answer.trim() && "Choose or type an answer first."}
        isBusy={confirm.isPending}
      >
        Send the answer
      </Action>
      <p className="muted caption">An answer can't be changed.</p>
    </form>
  );
}
