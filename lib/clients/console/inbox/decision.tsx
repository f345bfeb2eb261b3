import { type ReactNode, type SyntheticEvent, useState } from "react";
import { Failure } from "../parts/states.tsx";
import { Text } from "../parts/text.tsx";
import { Acknowledged } from "./actions.tsx";
import { type FormProps, useConfirmation } from "./confirmation.ts";

/** Choosing an option fills in the answer, which can then be added to. */
export function Decision(props: FormProps): ReactNode {
  const {
    id,
    actions: [question],
    options = [],
    state,
    answer: given,
  } = props.park;
  const confirm = useConfirmation(props);
  const [answer, setAnswer] = useState("");

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    confirm.mutate({ answer });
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
            <input type="radio" name={id} checked={answer === option} onChange={() => setAnswer(option)} />
            <span className="text">{option}</span>
          </label>
        ))}
      </fieldset>
      <label className="field">
        <span className="muted">Your answer, which the next triage reads</span>
        <textarea rows={2} value={answer} onChange={({ target }) => setAnswer(target.value)} />
      </label>
      {confirm.error && <Failure error={confirm.error} />}
      <button type="submit" className="primary more" disabled={!answer.trim() || confirm.isPending}>
        Send the answer
      </button>
    </form>
  );
}
