import type { ReactNode, SyntheticEvent } from "react";
import type { Schemas } from "../api.ts";
import { useLack } from "../me.ts";
import { Action } from "../parts/action.tsx";
import { keep, useKept } from "../parts/kept.ts";
import { Failure } from "../parts/states.tsx";
import { InputField } from "../protocol/input-field.tsx";
import { declaredFields, entryOf, inputOf } from "../protocol/inputs.ts";
import { type RequestProps, requestForm, useAnswer, useAnswerScope } from "./answering.ts";

type Props = RequestProps & { compose(): Schemas["Answer"]; unless?: string | false; children: ReactNode };

function Reply({ compose, unless, children, ...props }: Props): ReactNode {
  const answer = useAnswer(props);
  const scope = useAnswerScope(props.request);
  const isLocked = useLack(scope) !== undefined;

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    void answer.send(compose);
  }

  return (
    <form className="stack snug" onSubmit={submit}>
      <fieldset className="stack snug bare" disabled={isLocked}>
        {children}
      </fieldset>
      {answer.error && <Failure error={answer.error} />}
      <Action type="submit" className="primary more" needs={[scope]} unless={unless} isBusy={answer.isPending}>
        Send the answer
      </Action>
    </form>
  );
}

export function TextReply(props: RequestProps): ReactNode {
  const form = requestForm(props.request.id);
  const { text = "" } = useKept(form);
  return (
    <Reply {...props} compose={() => ({ text: text.trim() })} unless={!text.trim() && "Type an answer first."}>
      <label className="field">
        <span className="muted">Your answer</span>
        <textarea rows={2} value={text} onChange={({ target }) => keep(form, { text: target.value || undefined })} />
      </label>
    </Reply>
  );
}

export function FormReply(props: RequestProps): ReactNode {
  const form = requestForm(props.request.id);
  const typed = useKept(form);
  const entries = declaredFields(props.request.fields ?? {}).map((field) => entryOf(field, typed, undefined));
  return (
    <Reply {...props} compose={() => ({ fields: inputOf(entries) })}>
      {entries.map((entry) => (
        <InputField key={entry.input.name} form={form} entry={entry} />
      ))}
    </Reply>
  );
}
